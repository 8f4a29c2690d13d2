"""What stands in for the msgpack package."""
