"""Codecs of shared references and cycles."""
