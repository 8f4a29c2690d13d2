grid:
  dtype: <i2
  shape:
  - 2
  - 3
  data:
  - 1
  - -2
  - 3
  - 4
  - 5
  - 6
big_endian:
  dtype: '>f8'
  shape:
  - 2
  data:
  - 0.5
  - 1.0e+300
complex:
  dtype: <c8
  shape:
  - 1
  data:
  - 1.0
  - 2.0
times:
  dtype: <M8[ns]
  shape:
  - 2
  data:
  - 0
  - 1000000000000000000
empty:
  dtype: <u4
  shape:
  - 0
  - 3
  data: []
