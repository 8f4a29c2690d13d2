"""Changes to the C that Cython writes, which make the library smaller and its hot functions quicker."""

import re

from staging import declared_functions, has_declarations, is_entry_point

# Our own inline functions, and those of Cython's that loops use.
HOT_HELPERS = "dict_iter|set_iter_next|TypeTest|div_|mod_|PyLong_As|PyLong_From|PyObject_IsTrue"
HOT_HELPERS += "|GetItemInt_(List|Tuple)|SetItemInt"
MARKED_INLINE = re.compile(rf"^static CYTHON_INLINE (?=[^(\n]*\b(__pyx_f_|__Pyx_({HOT_HELPERS})))", re.MULTILINE)
# Most codecs derive straight from the class that they are tested for, which takes one load to see.
TYPE_TEST = "if (likely({}__Pyx_TypeCheck(obj, type)))"
UNDECLARED = re.compile(r"^static (?=(?:int |PyObject \*)__pyx_(?:pw|pf|getprop|setprop)_(\w+))", re.MULTILINE)
# What runs only at import, on a failure, or for the collector.
RARE_HELPERS = "GetBuiltinName|NonPyLong|_GetException|PyErr_GivenExceptionMatches|ImportFromPxd|ImportType|modinit"
RARE_HELPERS += "|ParseKeyword|GetVtable|MergeVtables|ApiExport|_?Coroutine_(Throw|Close)|Raise[A-Z]"
RARE = re.compile(
    rf"^static (?=[^(\n]*\b(__pyx_tp_(clear|traverse|dealloc)_|__Pyx_({RARE_HELPERS}))\w*\()", re.MULTILINE
)
TRACEBACK_ENTRY = re.compile(r'__Pyx_AddTraceback\("[^"]*", [\w, ]+\);(?P<is_caught>(?=\s+if \(__Pyx_GetException))?')
# An except clause counts on finding a traceback.
SHARED_ENTRY = "{ extern PyFrameObject *ss_compiled_frame; PyTraceBack_Here(ss_compiled_frame); }"
PYTHON_HEADER = '#include "Python.h"\n'
# From 3.12 the header forces these inline, in cold code too, which adds a tenth to the library.
OPTIONAL_INLINING = """#if PY_VERSION_HEX >= 0x030C0000
static inline void ss_retain(PyObject *object) { Py_INCREF(object); }
static inline void ss_release(PyObject *object) { Py_DECREF(object); }
#undef Py_INCREF
#undef Py_DECREF
#define Py_INCREF(object) ss_retain((PyObject *)(object))
#define Py_DECREF(object) ss_release((PyObject *)(object))
#endif
"""
TYPE_IMPORT = re.compile(
    r"^  __pyx_mstate->__pyx_ptype_(\w+) = __Pyx_ImportType\w*\(.*\n(?:.*\n)*?  __Pyx_ImportType_CheckSize.*\n"
    r"(?:  if \(unlikely\(__Pyx_GetVtable\(.*\n)?",
    re.MULTILINE,
)
# Lines that only declare, clear or visit a class or its table of methods.
TYPE_UPKEEP = re.compile(
    r"^(?:static struct \w+ \*\w+;| +PyTypeObject \*\w+;|  Py_(?:CLEAR|VISIT)\(\w+_state->.*)$", re.MULTILINE
)
IDLE_IMPORT = re.compile(
    r"^  (\w+) = PyImport_ImportModule\(.*\n  __Pyx_GOTREF\(\1\);\n  __Pyx_DECREF\(\1\); \1 = 0;\n", re.MULTILINE
)


def without_unused_imports(code):
    """Cython has a module fetch every class that its declarations reach, of which it uses a tenth."""
    used = set(re.findall(r"__pyx_(?:ptype|vtabptr)_(\w+)", TYPE_UPKEEP.sub("", TYPE_IMPORT.sub("", code))))
    return IDLE_IMPORT.sub("", TYPE_IMPORT.sub(lambda found: found[0] if found[1] in used else "", code))


def with_attributes(code, module, debugs):
    """Generated C that tells the compiler which functions run for each value: those that a .pxd declares."""
    code = code.replace(PYTHON_HEADER, PYTHON_HEADER + OPTIONAL_INLINING, 1)
    if has_declarations(module):
        # The grammar is many small methods, and is only fast if those marked inline really are.
        code = MARKED_INLINE.sub("static SS_MARKED_INLINE ", code)
        code = code.replace(TYPE_TEST.format(""), TYPE_TEST.format("Py_TYPE(obj)->tp_base == type || "))
        code = RARE.sub("static SS_COLD ", code)
    if not debugs:
        code = TRACEBACK_ENTRY.sub(lambda found: ";" if found["is_caught"] is None else SHARED_ENTRY, code)
    if is_entry_point(module):
        return code
    declared = tuple(declared_functions(module))
    return UNDECLARED.sub(lambda found: "static " if found[1].endswith(declared) else "static SS_COLD ", code)
