"""Codecs of values that hold no others."""
