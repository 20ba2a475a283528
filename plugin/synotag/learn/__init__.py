"""Vectors for terms."""
