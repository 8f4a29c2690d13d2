price: 4.50
long: 0.123456789123456789123456789123456789
either:
- 1.50
- 2
- $t: float
  $v: 0.25
span: -P399DT23H59M55.999995S
moment: '2024-03-01T09:30:00.250000+02:00'
key: '00000000-0000-0000-0000-000000000007'
wave:
- 1.0
- 2.0
by_pair:
- - - 1
    - 2
  - a
by_number:
  1: 0.123456789123456789123456789123456789
days:
- '1999-12-31'
- $t: str
  $v: '1999-12-31'
- soon
texts:
- $t: date
  $v: '1999-12-31'
- '1999-12-31'
pets:
- name: a
- $type: Dog
  name: b
- $type: Puppy
  name: c
  weeks: 9
dog:
  $type: Puppy
  name: d
  weeks: 1
size:
  width: 0.123456789123456789123456789123456789
anything:
  a:
  - 1
  - null
twice: 9.00
