"""Makes a chain of functions out of working code, for `functions` and for `programs`."""
