"""Codecs of sequences, sets, mappings, iterators and arrays."""
