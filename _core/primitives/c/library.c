/* The one extension module. It holds every compiled module, and is the loader that _compiled.py gives for them. */
#include "contract.h"
#include "layout_check.h"
#define SS_DEFINES_TABLES
#include "powers_of_ten.h"
#include <frameobject.h>

int ss_layouts_hold;
void *ss_generations;
/* Stands for all compiled functions in a traceback. See generated_c.py. */
PyFrameObject *ss_compiled_frame;

/* The build writes modules.h, with a line of SS_MODULE for each. */
#define SS_MODULE(name, init) PyObject *init(void);
#include "modules.h"
#undef SS_MODULE

static const struct {
    const char *name;
    PyObject *(*init)(void);
} modules[] = {
#define SS_MODULE(name, init) {name, init},
#include "modules.h"
    {NULL, NULL},
};

static PyObject *create_module(PyObject *library, PyObject *spec) {
    PyObject *name = PyObject_GetAttrString(spec, "name");
    if (!name) return NULL;
    int at = 0;
    while (modules[at].name && PyUnicode_CompareWithASCIIString(name, modules[at].name)) at++;
    Py_DECREF(name);
    if (!modules[at].name) return PyErr_Format(PyExc_ImportError, "the library does not hold %R", spec);
    return PyModule_FromDefAndSpec((PyModuleDef *)modules[at].init(), spec);
}

static PyObject *exec_module(PyObject *library, PyObject *module) {
    PyModuleDef *definition = PyModule_GetDef(module);
    return definition && PyModule_ExecDef(module, definition) == 0 ? Py_NewRef(Py_None) : NULL;
}

static int load(PyObject *library) {
    static int64_t owner = -1;
    int64_t interpreter = PyInterpreterState_GetID(PyInterpreterState_Get());
    if (owner < 0) {
        const char *public_only = getenv("SHAPESHIFT_PUBLIC_API");
        if (!public_only || strcmp(public_only, "1")) ss_check_layouts();
        PyCodeObject *code = PyCode_NewEmpty("<shapeshift>", "compiled code", 0);
        ss_compiled_frame = code ? PyFrame_New(PyThreadState_Get(), code, PyModule_GetDict(library), NULL) : NULL;
        Py_XDECREF(code);
        if (!ss_compiled_frame) return -1;
        owner = interpreter;
    }
    /* Cython keeps a module's state in static variables, so any other interpreter is offered nothing. */
    PyObject *names = PyFrozenSet_New(NULL);
    for (int at = 0; names && owner == interpreter && modules[at].name; at++) {
        PyObject *name = PyUnicode_FromString(modules[at].name);
        if (!name || PySet_Add(names, name) < 0) Py_CLEAR(names);
        Py_XDECREF(name);
    }
    int status = PyModule_AddObjectRef(library, "modules", names);
    Py_XDECREF(names);
    if (status < 0 || PyModule_AddStringConstant(library, "contract", SS_CONTRACT) < 0) return -1;
    return PyModule_AddObjectRef(library, "layouts_hold", ss_layouts_hold ? Py_True : Py_False);
}

static PyMethodDef functions[] = {
    {"create_module", create_module, METH_O, NULL},
    {"exec_module", exec_module, METH_O, NULL},
    {NULL},
};

static PyModuleDef_Slot slots[] = {
    {Py_mod_exec, (void *)load},
#if PY_VERSION_HEX >= 0x030C0000
    {Py_mod_multiple_interpreters, Py_MOD_MULTIPLE_INTERPRETERS_NOT_SUPPORTED},
#endif
#if PY_VERSION_HEX >= 0x030D0000
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "shapeshift._core.library", NULL, 0, functions, slots};

PyMODINIT_FUNC PyInit_library(void) { return PyModuleDef_Init(&definition); }
