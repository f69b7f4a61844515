"""The modules of EvalPlus 0.3.1 that scripts import."""
