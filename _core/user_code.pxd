cpdef object get(instance, attribute)
cpdef object call_on(function, str origin, value)
