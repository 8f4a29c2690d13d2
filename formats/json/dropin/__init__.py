"""What stands in for the standard library's json package."""
