"""The public Python API."""

from codetrial._api.jobs import run, score
from codetrial._api.rewards import Rewarder, Verdict
from codetrial.core.errors import CodetrialError
from codetrial.core.results import Estimate, Result, Summary

__all__ = ["CodetrialError", "Estimate", "Result", "Rewarder", "Summary", "Verdict", "run", "score"]
