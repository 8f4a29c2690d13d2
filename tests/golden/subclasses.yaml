- name: a
- $type: Gift
  name: b
  price: 2.5
