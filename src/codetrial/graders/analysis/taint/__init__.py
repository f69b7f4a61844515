"""Follows untrusted data through one file, by interpreting it over abstract values."""
