label: AP8=
weight: 1.50
sent: '2024-03-01T09:00:00Z'
item:
  name: a
userId: 7
count: 2
inner:
  label: AP8=
  weight: 1.50
  sent: '2024-03-01T09:00:00Z'
  item:
    name: a
  userId: 7
  count: 2
  inner: null
