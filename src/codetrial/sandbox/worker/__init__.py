"""The warm worker: a supervisor, and two fork servers that it watches.

It runs in an interpreter of its own, so it uses only the standard library, only relative imports,
and nothing newer than Python 3.9.
"""
