"""How long an answer's calls may take, beside the reference's.

That compares two moments, days apart perhaps, and a shared processor's speed can halve between
them. So before such a limit fails an answer, the reference is timed again.
"""

import math

from msgspec.structs import replace

from codetrial.core.checks import Cases
from codetrial.core.limits import Limits
from codetrial.graders.expected import Key, seconds_now
from codetrial.sandbox.jobs import Sandbox

_ALL_CALLS_SECONDS = 60.0
_LOADING_SECONDS = 2.0
_SLOWEST_PACE = 4.0
"""A machine may be up to this many times slower than it was when the reference was timed."""
_WORTH_A_RUN = 1.1


class Allowance:
    def __init__(self, check: Cases, key: Key, own: Limits, sandbox: Sandbox) -> None:
        self._check, self._key, self._own, self._sandbox = check, key, own, sandbox
        self.factor = check.reference_factor
        """It grows where the machine is found to be slower than when the reference was timed."""
        self._asleep_seconds = own.backstop_seconds

    def for_all_calls(self) -> Limits:
        each, factor, key = self._own.cpu_seconds, self.factor, self._key
        summed = math.fsum(max(each, factor * seconds) for seconds in key.seconds)
        usual = max(_ALL_CALLS_SECONDS, each, factor * key.total_seconds)
        seconds = round(min(summed, self._check.total_seconds or usual) + _LOADING_SECONDS, 1)
        return replace(self._own, cpu_seconds=seconds, wall_seconds=self._asleep_seconds)

    def doubts_call(self, index: int) -> bool:
        """Even where the reference is as quick as it was: a slow spell may be over by now."""
        self._time_again(index)
        return self.factor * self._key.seconds[index] > self._own.cpu_seconds

    def doubts_total(self) -> bool:
        before, seconds = self.for_all_calls().cpu_seconds, self._key.seconds
        if seconds:
            self._time_again(seconds.index(max(seconds)))
        return self.for_all_calls().cpu_seconds > _WORTH_A_RUN * before

    def lets_sleep_longer(self, calls_made: int) -> bool:
        """Short naps add up over many calls. By steps, so that a call that hangs costs little."""
        slept, most = self._asleep_seconds, self.for_all_calls().cpu_seconds
        if slept >= most or slept > calls_made * self._own.cpu_seconds:
            return False
        self._asleep_seconds = min(2 * slept, most)
        return True

    def _time_again(self, index: int) -> None:
        check, then = self._check, self._key.seconds[index]
        could_matter = check.reference_factor * then * _SLOWEST_PACE > self._own.cpu_seconds
        if check.reference and could_matter:
            pace = seconds_now(check, self._key, index, self._sandbox) / then
            self.factor = max(self.factor, check.reference_factor * min(pace, _SLOWEST_PACE))
