"""The modules of human-eval 1.0.3 that scripts import."""
