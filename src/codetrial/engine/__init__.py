"""Plan, solve, grade and resume."""
