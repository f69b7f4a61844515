"""Stands in for human-eval and EvalPlus."""
