"""Rules for sequences, sets, mappings and arrays."""
