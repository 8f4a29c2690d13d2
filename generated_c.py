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
TRACEBACK_ENTRY = re.compile(r'__Pyx_AddTraceback\("[^"]*", [\w, ]+\);(?P<is_caught>(?=\s+if \(__Pyx_GetException))?')
# An except clause counts on finding a traceback.
SHARED_ENTRY = "{ extern PyFrameObject *ss_compiled_frame; PyTraceBack_Here(ss_compiled_frame); }"


def with_attributes(code, module, debugs):
    """Generated C that tells the compiler which functions run for each value: those that a .pxd declares."""
    if has_declarations(module):
        # The grammar is many small methods, and is only fast if those marked inline really are.
        code = MARKED_INLINE.sub("static SS_MARKED_INLINE ", code)
        code = code.replace(TYPE_TEST.format(""), TYPE_TEST.format("Py_TYPE(obj)->tp_base == type || "))
    if not debugs:
        code = TRACEBACK_ENTRY.sub(lambda found: ";" if found["is_caught"] is None else SHARED_ENTRY, code)
    if is_entry_point(module):
        return code
    declared = tuple(declared_functions(module))
    return UNDECLARED.sub(lambda found: "static " if found[1].endswith(declared) else "static SS_COLD ", code)
