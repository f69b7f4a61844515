"""Gives the analysers a patch as the files that it changes."""

from msgspec.structs import replace

from codetrial.core.errors import SandboxError
from codetrial.core.records import Tree
from codetrial.core.sources import LINK, Changes, Files
from codetrial.core.tasks import Step
from codetrial.graders.base import Submission, Workshop
from codetrial.repositories.edits import changes_in
from codetrial.repositories.patch_text import BadPatch
from codetrial.repositories.paths import TestPaths
from codetrial.repositories.sources import open_source


def as_changed_files(submission: Submission, workshop: Workshop) -> Submission:
    """The task then starts from those files as they were. Tests are left out."""
    task, brief = submission.task, submission.task.brief
    if brief.source is None:
        return submission
    try:
        files = open_source(brief.source, workshop.within(task).sandbox).files
        changes = changes_in(files, submission.answer.tree.get(brief.answer_file, ""))
    except (BadPatch, SandboxError):
        # The verdict has said why.
        return submission
    tests, before = TestPaths(files), _python_in(files)
    after = {name: text for name, text in _python_in(changes).items() if name not in tests}
    start = replace(brief, files={name: before[name] for name in after if name in before})
    # Whatever the repository imports is known to exist.
    task = replace(task, steps=(Step(brief=start, reference=before),))
    return replace(submission, task=task, answer=replace(submission.answer, trees=(after,)))


def _python_in(files: Files | Changes) -> Tree:
    return {
        name: file[0].decode("utf-8-sig", "replace")
        for name, file in files.items()
        if file and file[1] != LINK and name.endswith(".py") and name.isprintable()
    }
