"""Rules for classes that have members."""
