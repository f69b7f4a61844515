- id: codetrial
  name: codetrial check
  description: Checks Python files for security, quality and policy findings, without running them.
  entry: codetrial check --no-store
  args: [--fail-on, medium]
  language: python
  # pre-commit installs the package without its extras. These are the analysers in `check`.
  additional_dependencies: [bandit, mypy, radon, ruff]
  types_or: [python, pyi]
  require_serial: true
