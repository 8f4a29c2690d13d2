cpdef object validate(run, data, label, parameters=*)
