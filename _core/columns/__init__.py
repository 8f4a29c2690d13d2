"""Arrow's columns: building them from tokens or from objects, and writing them as tokens."""
