/* Sparing the cyclic collector work that can free nothing. */
#ifndef SS_COLLECTOR_H
#define SS_COLLECTOR_H

#include "cpython.h"

/* The lists of tracked objects, as in Include/internal/pycore_gc.h. The low bits of `previous` are flags. */
#if SS_PRIVATE_API && PY_VERSION_HEX < 0x030E0000
typedef struct ss_link {
    struct ss_link *next;
    uintptr_t previous;
} ss_link;

typedef struct {
    ss_link head;
    int threshold, count;
} ss_generation;

/* The youngest of three, or NULL if they were not found. */
static ss_generation *ss_young;

/* A new object is the last of the young. After the three generations comes a pointer to the first. */
SS_INLINE void ss_find_generations(void) {
    PyObject *fresh = SS_TRUSTED ? PyList_New(0) : NULL;
    if (fresh && PyObject_GC_IsTracked(fresh)) {
        ss_link *own = (ss_link *)fresh - 1;
        ss_generation *found = (ss_generation *)own->next;
        if (found->head.previous == (uintptr_t)own && *(ss_generation **)(found + 3) == found) ss_young = found;
    }
    Py_XDECREF(fresh);
    PyErr_Clear();
}

SS_INLINE void ss_join(ss_link *first, ss_link *second) {
    first->next = second;
    second->previous = (second->previous & 3) | (uintptr_t)first;
}

/* A collection that a read leaves due would visit all of its objects twice, find them alive, and move them to the next
   generation. This moves them at once. The collection is still due, and so is the next generation's in its turn, which
   frees the few older objects that this one would have. */
SS_INLINE void ss_age_young(void) {
    ss_generation *young = ss_young;
    if (SS_LIKELY(!young || young->count <= young->threshold)) return;
    if (!young->threshold || young->head.next == &young->head || !PyGC_IsEnabled()) return;
    ss_join((ss_link *)young[1].head.previous, young->head.next);
    ss_join((ss_link *)young->head.previous, &young[1].head);
    ss_join(&young->head, &young->head);
}
#else
#define ss_find_generations()
#define ss_age_young()
#endif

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
    ss_age_young();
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
#define ss_pause_collection(decoder) 1
#define ss_resume_collection() ss_age_young()
#endif

#endif
