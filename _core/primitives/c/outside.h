/* For a format that is compiled outside the library. It shares our structs and tables of methods, so it may be
   loaded only beside the very declarations that it was built against. */
#ifndef SS_OUTSIDE_H
#define SS_OUTSIDE_H

/* The build writes this, with SS_CONTRACT. */
#include "contract.h"

static int ss_layouts_hold;

SS_OUTLINE PyObject *ss_import_after_check(const char *name) {
    static int is_checked;
    if (!is_checked) {
        PyObject *mode = PyImport_ImportModule("shapeshift._compiled");
        PyObject *holds = mode ? PyObject_CallMethod(mode, "admit_compiled_format", "s", SS_CONTRACT) : NULL;
        Py_XDECREF(mode);
        if (!holds) return NULL;
        ss_layouts_hold = holds == Py_True;
        Py_DECREF(holds);
        is_checked = 1;
    }
    return PyImport_ImportModule(name);
}

/* Cython fetches our classes with this call, before any statement of the module has run. */
#define PyImport_ImportModule ss_import_after_check

#endif
