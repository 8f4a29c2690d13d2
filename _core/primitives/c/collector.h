/* Sparing the cyclic collector work that can free nothing. */
#ifndef SS_COLLECTOR_H
#define SS_COLLECTOR_H

#include "cpython.h"

/* Before 3.12 an allocation can start a collection, and a document of containers sets off hundreds that can
   free nothing. Later versions wait for the interpreter loop by themselves. Only stack.pyx calls these. */
#if PY_VERSION_HEX < 0x030C0000 && !defined(PYPY_VERSION)
static PyInterpreterState *ss_paused;
static _PyFrameEvalFunction ss_usual_evaluator;

SS_INLINE void ss_resume_collection(void) {
    if (!ss_paused) return;
    _PyInterpreterState_SetEvalFrameFunc(ss_paused, ss_usual_evaluator);
    ss_paused = NULL;
    PyGC_Enable();
}

/* During a pause this is the frame evaluator of PEP 523, so no Python code can start without ending the pause. */
SS_OUTLINE PyObject *ss_resume_and_evaluate(PyThreadState *thread, struct _PyInterpreterFrame *frame, int is_thrown) {
    ss_resume_collection();
    return ss_usual_evaluator(thread, frame, is_thrown);
}

/* Says whether this call began a pause. A decoder that is written in Python runs bytecode all the time. */
SS_INLINE int ss_pause_collection(PyObject *decoder) {
    if (ss_paused || Py_TYPE(decoder)->tp_flags & Py_TPFLAGS_HEAPTYPE || !PyGC_Disable()) return 0;
    ss_paused = PyInterpreterState_Get();
    ss_usual_evaluator = _PyInterpreterState_GetEvalFrameFunc(ss_paused);
    _PyInterpreterState_SetEvalFrameFunc(ss_paused, ss_resume_and_evaluate);
    return 1;
}
#else
#define ss_pause_collection(decoder) 0
#define ss_resume_collection()
#endif

#endif
