text: "é\U0001F600\nb"
numbers:
- 0
- -1
- 300
- 1099511627776
- -1.5e-07
flags:
- true
- false
- null
