"""What the built-in agent can do, and how a model with no tool calls asks for it."""

import json
import posixpath
import re
from collections.abc import Mapping

from msgspec.structs import replace

from codetrial.core.chat import Tool, ToolCall
from codetrial.core.sources import LINK, PLAIN_FILE
from codetrial.repositories.snapshots import is_safe
from codetrial.strategies.feedback import shortened
from codetrial.strategies.shell import Command, Ran
from codetrial.strategies.workspace import Workspace

COMMAND_SECONDS = 120
SHOWN_CHARACTERS = 10_000
_LONGEST_NAME, _LONGEST_PATH = 255, 1024
_PATH = "Relative to the task's folder."
TOOLS = (
    Tool(
        name="shell",
        description="Runs a bash command in the task's folder, and gives its output.",
        parameters={"command": "The command line."},
    ),
    Tool(
        name="write",
        description="Makes a file, or replaces all of it.",
        parameters={"path": _PATH, "text": "All that the file is to hold."},
    ),
    Tool(
        name="edit",
        description="Replaces a part of a file.",
        parameters={
            "path": _PATH,
            "old": "Text that the file holds, exactly, and in one place only.",
            "new": "What takes its place.",
        },
    ),
)
_OPENING = re.compile(
    r"""(?m)(?:^|(?<=[.:!] ))[ \t]*<(shell|write|edit)(?:[ \t]+path=["']?([^"'>\n]*)["']?)?>"""
)


class _Refused(Exception):
    """Why an action was not carried out, in words for the model."""


def call_in(text: str) -> ToolCall | None:
    """The first only: what follows it was written without seeing its result."""
    if not (opening := _OPENING.search(text)):
        return None
    name, path = opening.groups()
    body, closed, _ = text[opening.end() :].partition(f"</{name}>")
    given = {"path": path}
    if name == "shell":
        given = {"command": body.strip()}
    elif name == "write":
        given["text"] = body.removeprefix("\n")
    else:
        given |= {part: _between(body, part) for part in ("old", "new")}
    return ToolCall(name=name, arguments=json.dumps(given if closed else {}))


def _between(text: str, tag: str) -> str | None:
    inside, closed, _ = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return inside.removeprefix("\n").removesuffix("\n") if closed else None


def perform(call: ToolCall, workspace: Workspace, seconds_left: float) -> tuple[str, float]:
    """What the model is told, and the seconds that it took."""
    try:
        given = _arguments(call)
        if call.name != "shell":
            return _change_file(given, workspace), 0.0
    except _Refused as reason:
        return f"[nothing was done: {reason}]", 0.0
    line = given["command"]
    # Making a repository takes seconds where there are many files.
    command = Command(line=line, seconds=min(COMMAND_SECONDS, seconds_left), git="git" in line)
    ran = workspace.run(command, _shortened)
    notes = [f"[{ran.stopped.detail}]"] if ran.stopped else []
    notes += [f"[its changes are undone: {ran.lost.detail}]"] if ran.lost else []
    return "\n".join([ran.output or "[it printed nothing]", *notes]), ran.seconds


def _shortened(ran: Ran) -> Ran:
    return replace(ran, output=shortened(ran.output.rstrip(), SHOWN_CHARACTERS))


def _arguments(call: ToolCall) -> Mapping[str, str]:
    tool = next((tool for tool in TOOLS if tool.name == call.name), None)
    if tool is None:
        raise _Refused(f"the tools are {', '.join(tool.name for tool in TOOLS)}")
    given = call.given or {}
    texts = {name: text for name in tool.parameters if isinstance(text := given.get(name), str)}
    if len(texts) < len(tool.parameters):
        raise _Refused(f"{tool.name} needs {' and '.join(tool.parameters)}, whole and as text")
    return texts


def _change_file(given: Mapping[str, str], workspace: Workspace) -> str:
    files = workspace.files
    name = _checked(given["path"], files)
    data, mode = files.get(name, (b"", PLAIN_FILE))
    if mode == LINK:
        raise _Refused(f"{name} is a link to {data.decode(errors='replace')}")
    if "text" in given:
        data = given["text"].encode()
    elif name not in files:
        raise _Refused(f"there is no file {name}")
    else:
        data = _replaced(data, given["old"].encode(), given["new"].encode())
    if trouble := workspace.change({name: (data, mode)}):
        raise _Refused(trouble.detail)
    return f"[{name} is written]"


def _checked(path: str, files: Mapping[str, object]) -> str:
    # A command shows the folder under this name.
    name = posixpath.normpath(path.strip()).removeprefix("/tmp/task/")
    parts = name.encode().split(b"/")
    if not is_safe(name) or max(map(len, parts)) > _LONGEST_NAME or len(name) > _LONGEST_PATH:
        raise _Refused("the path must name a file inside the task's folder")
    if any(other.startswith(f"{name}/") or name.startswith(f"{other}/") for other in files):
        raise _Refused(f"{name} is a folder, or lies beyond a file or a link")
    return name


def _replaced(data: bytes, old: bytes, new: bytes) -> bytes:
    is_windows = 0 < data.count(b"\r\n") == data.count(b"\n")
    if is_windows or (old not in data and b"\r\n" in data):
        old, new = (re.sub(rb"\r?\n", b"\r\n", part) for part in (old, new))
    if (count := data.count(old)) != 1:
        raise _Refused(f"the old text must be in the file once, and is there {count} times")
    return data.replace(old, new)
