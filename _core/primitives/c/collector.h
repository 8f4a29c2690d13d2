/* Sparing the cyclic collector work that can free nothing. */
#ifndef SS_COLLECTOR_H
#define SS_COLLECTOR_H

#include "cpython.h"

/* The lists of tracked objects, as in Include/internal/pycore_gc.h. The low bits of `previous` are flags. */
#if SS_DIRECT_OBJECTS
typedef struct ss_link {
    struct ss_link *next;
    uintptr_t previous;
} ss_link;

typedef struct {
    ss_link head;
    int threshold, count;
} ss_generation;

/* The youngest of three. It is set as the library is loaded, and stays NULL if they are not found. */
#ifdef SS_IN_LIBRARY
extern SS_HIDDEN void *ss_generations;
#define ss_young ((ss_generation *)ss_generations)
#else
#define ss_young ((ss_generation *)NULL)
#endif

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

/* `tp_alloc`, for a class whose instances have `count` slots and nothing else. They are left to fill, at once. */
SS_INLINE PyObject *ss_allocate_slotted(PyTypeObject *cls, Py_ssize_t count) {
    ss_generation *young = ss_young;
    /* Flag 3 is for a list of weak references, which from 3.12 lies before the object, as a dict does. */
    int is_usual = cls->tp_alloc == PyType_GenericAlloc && !cls->tp_itemsize &&
                   cls->tp_basicsize == (Py_ssize_t)(sizeof(PyObject) + (size_t)count * sizeof(PyObject *)) &&
                   (cls->tp_flags & (Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HEAPTYPE | Py_TPFLAGS_MANAGED_DICT | 1 << 3)) ==
                       (Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HEAPTYPE);
    /* The one that makes a collection due is left to the interpreter. */
    if (SS_UNLIKELY(!young || !is_usual || young->count == young->threshold)) return cls->tp_alloc(cls, 0);
    ss_link *link = (ss_link *)PyObject_Malloc(sizeof(ss_link) + (size_t)cls->tp_basicsize);
    if (SS_UNLIKELY(!link)) return PyErr_NoMemory();
    PyObject *instance = (PyObject *)(link + 1);
    instance->ob_type = (PyTypeObject *)Py_NewRef(cls);
    ss_start_counting(instance);
    link->next = &young->head;
    link->previous = young->head.previous;
    ((ss_link *)link->previous)->next = link;
    young->head.previous = (uintptr_t)link;
    young->count++;
    return instance;
}
#else
#define ss_allocate_slotted(cls, count) (cls)->tp_alloc(cls, 0)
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
    if (ss_paused || Py_TYPE(decoder)->tp_flags & Py_TPFLAGS_HEAPTYPE) return 0;
    /* A program may allocate only during pauses. So this allocation starts a collection that the last one left due. */
    PyObject *trigger = PyCell_New(NULL);
    if (!trigger) PyErr_Clear();
    Py_XDECREF(trigger);
    if (ss_paused || !PyGC_Disable()) return 0;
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
