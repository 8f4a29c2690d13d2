from shapeshift._core cimport tokens
from shapeshift._core.primitives cimport dates


cpdef object parse(int form, str text, decoder)
cpdef object spell(int form, value)
