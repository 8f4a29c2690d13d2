item:
  $type: Item
  name: a
pair:
  $t: tuple
  $v:
  - 1
  - 2
amount:
  $t: Decimal
  $v: 1.50
$$type: data
