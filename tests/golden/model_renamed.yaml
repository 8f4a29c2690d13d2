- Price: 4.50
  Long: 0.123456789123456789123456789123456789
  Either:
  - 1.50
  - 2
  - $t: float
    $v: 0.25
  Span: -P399DT23H59M55.999995S
  Moment: '2024-03-01T09:30:00.250000+02:00'
  Key: '00000000-0000-0000-0000-000000000007'
  Wave:
  - 1.0
  - 2.0
  ByPair:
  - - - 1
      - 2
    - a
  ByNumber:
    1: 0.123456789123456789123456789123456789
  Days:
  - '1999-12-31'
  - $t: str
    $v: '1999-12-31'
  - soon
  Texts:
  - $t: date
    $v: '1999-12-31'
  - '1999-12-31'
  Pets:
  - Name: a
  - $type: Dog
    Name: b
  - $type: Puppy
    Name: c
    Weeks: 9
  Dog:
    $type: Puppy
    Name: d
    Weeks: 1
  Size:
    Width: 0.123456789123456789123456789123456789
  Anything:
    a:
    - 1
    - null
- Price: 4.50
  Long: 0.123456789123456789123456789123456789
  Either:
  - 1.50
  - 2
  - $t: float
    $v: 0.25
  Span: -P399DT23H59M55.999995S
  Moment: '2024-03-01T09:30:00.250000+02:00'
  Key: '00000000-0000-0000-0000-000000000007'
  Wave:
  - 1.0
  - 2.0
  ByPair:
  - - - 1
      - 2
    - a
  ByNumber:
    1: 0.123456789123456789123456789123456789
  Days:
  - '1999-12-31'
  - $t: str
    $v: '1999-12-31'
  - soon
  Texts:
  - $t: date
    $v: '1999-12-31'
  - '1999-12-31'
  Pets:
  - Name: a
  - $type: Dog
    Name: b
  - $type: Puppy
    Name: c
    Weeks: 9
  Dog:
    $type: Puppy
    Name: d
    Weeks: 1
  Size:
    Width: 0.123456789123456789123456789123456789
  Anything:
    a:
    - 1
    - null
  Twice: 9.00
