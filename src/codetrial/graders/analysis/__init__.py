"""Static analysis of Python source: security, quality and a team's policy."""
