"""Plain Python data as a format: what `to_plain` writes to and `from_plain` reads from."""
