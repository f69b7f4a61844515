"""`check`: evaluates code that has no benchmark behind it."""
