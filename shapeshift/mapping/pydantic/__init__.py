"""What pydantic has a say in."""
