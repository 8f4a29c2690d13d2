"""Views: a value without some of its parts."""
