"""Rules for values that hold no others, and for their marks."""
