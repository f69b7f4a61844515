"""Pure maths: estimators and intervals."""
