"""Codecs of instances that have members."""
