userId: 7
tags:
- a
