"""The timing study of a task whose checks are pytest files, which are slow to import."""

from ..robust import pytests  # noqa: F401
from . import study

main = study.main
