"""Stands in for `evalplus.eval._special_oracle`, which has `get_groundtruth`'s last argument."""

from codetrial.suites.evalplus_quirks import OBSERVE

MBPP_OUTPUT_NOT_NONE_TASKS = list(OBSERVE["mbpp+"])
