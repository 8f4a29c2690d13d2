"""Codecs that choose among several types."""
