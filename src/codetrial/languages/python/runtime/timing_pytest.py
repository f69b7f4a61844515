"""The timing study of a task whose checks are pytest files, which are slow to import."""

from . import robust_pytest, timing_study

timing_study.RUNNERS["pytest"] = robust_pytest.robust_study.RUNNERS["pytest"]  # type: ignore[attr-defined]
main = timing_study.main
