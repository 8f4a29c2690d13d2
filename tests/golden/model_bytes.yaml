data: AP9ibHVl
parts:
- Ymx1ZQ==
- null
