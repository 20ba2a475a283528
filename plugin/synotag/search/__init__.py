"""Queries, plain and expanded."""
