- $type: Twin
  name: a
- kind: Twin
  name: b
- text: '1999-12-31'
  day:
    $t: date
    $v: '1999-12-31'
