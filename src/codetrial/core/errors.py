"""Every error that is reported to a person without a traceback, with its exit status."""

FAILED = 1
"""A check or a gate did not pass."""
INCOMPLETE = 3
"""Some of the work could not be done."""


class CodetrialError(Exception):
    """The message names the cause and the fix."""

    exit_status = 2


class InputError(CodetrialError):
    """Bad usage or a bad file."""


class SandboxError(CodetrialError):
    """The sandbox, not the candidate, is at fault."""

    exit_status = INCOMPLETE


class StoreError(CodetrialError):
    """The store cannot be read or written."""

    exit_status = INCOMPLETE


class ModelError(CodetrialError):
    """One request failed for good. Its attempt becomes `error`, and the run goes on."""

    exit_status = INCOMPLETE


class StopRun(CodetrialError):
    """No later request can succeed either: a spent quota or budget. The run can be resumed."""

    exit_status = INCOMPLETE


class ModelRefusedSetup(StopRun):
    """The provider rejects the key, the model's name or a setting."""

    exit_status = 2
