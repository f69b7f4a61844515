"""Settles the limits and grants of `agent` and `command`, and refuses what is not safe."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from codetrial.core.chat import Endpoint, Settings
from codetrial.core.errors import InputError
from codetrial.core.options import Options
from codetrial.core.plans import Agent, Condition, Plan

AGENTS = ("agent", "command")
_ONLY_HERE = (
    "an outside agent is installed, and has its keys, on this machine alone. Drop --cluster; "
    "`codetrial rescore RUN --cluster ADDRESS` can grade its answers there."
)
_NEVER_SHOWN = ("/dev", "/proc", "/sys", "/run")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")


def check_flags(options: Options) -> None:
    if "command" not in options.strategy:
        if options.allow_network or options.allow_env or options.allow_read:
            raise InputError("only --strategy command can be granted anything. Add it.")
        if options.command and not options.model:
            raise InputError("--command is for --strategy command. Add that.")
        return
    if not options.command or not all(map(str.strip, options.command)):
        raise InputError(
            "--strategy command needs the agent's command line, "
            """such as --command 'my-agent "$CODETRIAL_PROMPT"'."""
        )
    unenforced: dict[str, object] = {"--budget": options.budget is not None}
    if "agent" not in options.strategy:
        unenforced |= {"--max-cost": options.max_cost, "--max-steps": options.max_steps}
    if flag := next(filter(unenforced.get, unenforced), None):
        raise InputError(
            f"{flag} cannot limit an outside agent, which asks its model itself. "
            "Use --max-seconds, and the agent's own flags."
        )
    if options.cluster:
        raise InputError(_ONLY_HERE)


def built_in(endpoint: Endpoint, options: Options) -> Agent:
    from codetrial.models.calling import WITH_TOOL_CALLS
    from codetrial.models.prices import Tariff

    provider, tariff, usual = endpoint.model.partition("/")[0], Tariff(endpoint), Agent()
    if options.tool_calls == "native" and provider == "local":
        raise InputError(f"{endpoint.model} makes no tool calls. Drop --tool-calls native.")
    return Agent(
        max_steps=options.max_steps or usual.max_steps,
        max_seconds=options.max_seconds or usual.max_seconds,
        max_cost=None if tariff.is_free else options.max_cost,
        tool_calls=options.tool_calls or ("native" if provider in WITH_TOOL_CALLS else "text"),
    )


def with_commands(condition: Condition, options: Options) -> list[Condition]:
    """One for each command line. With no model named, its program's name stands for one."""
    from codetrial.strategies.agents.installation import resolve
    from codetrial.strategies.agents.outside import granted_values

    conditions = []
    for typed in options.command:
        # An image has programs of its own.
        line, name, needed = resolve(typed, must_exist=options.sandbox != "container")
        paths = [_showable(path, options) for path in (*needed, *options.allow_read)]
        agent = Agent(
            command=line,
            max_seconds=options.max_seconds or Agent().max_seconds,
            allow_network=options.allow_network,
            allow_env=_names(options.allow_env),
            allow_read=tuple(dict.fromkeys(paths)),
        )
        _refuse_secrets_in(line, granted_values(agent))
        model = condition.model or name
        conditions.append(replace(condition, model=model, settings=Settings(), agent=agent))
    return conditions


def _names(given: tuple[str, ...]) -> tuple[str, ...]:
    # The mistaken text is not repeated, since it may be the key.
    if not all(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) for name in given):
        raise InputError(
            "--allow-env takes the names of variables, such as OPENAI_API_KEY, and no values."
        )
    return tuple(dict.fromkeys(given))


def _refuse_secrets_in(line: str, granted: dict[str, str]) -> None:
    from codetrial.models.addresses import looks_secret

    others = {name: value for name, value in os.environ.items() if _SECRET_NAME.search(name)}
    for name, value in (others | granted).items():
        if looks_secret(value) and value in line:
            raise InputError(
                f"--command holds the value of {name}, and would be stored with it. Put the line "
                f"in single quotes, write ${name} there, and add --allow-env {name}."
            )


def _showable(given: str, options: Options) -> str:
    from codetrial.sandbox.pool import temporary_folder
    from codetrial.sandbox.view import our_folders

    path = os.path.abspath(os.path.expanduser(given))
    if not os.path.exists(path):
        raise InputError(f"--allow-read names {given}, which is not there.")
    real = Path(path).resolve()
    named = map(os.path.expanduser, filter(None, (*options.suite, options.data, options.source)))
    tasks = [Path(name).resolve() for name in named if os.path.exists(name)]
    too_wide = (*tasks, Path.home().resolve(), Path(temporary_folder()), Path("/etc"))
    closed = (*tasks, *map(Path, (*our_folders(), *_NEVER_SHOWN)))
    clashes = [each for each in too_wide if each.is_relative_to(real)]
    clashes += [each for each in closed if real.is_relative_to(each)]
    if clashes:
        raise InputError(
            f"the agent cannot be shown {path}, since {clashes[0]} must stay closed to it. "
            "Keep the agent's files in a folder of their own."
        )
    return path


def check_resumed(plan: Plan) -> None:
    if not any(condition.command for condition in plan.conditions) or plan.kind != "run":
        return
    if plan.cluster:
        raise InputError(_ONLY_HERE)
    if plan.budget_usd is not None:
        raise InputError("--budget cannot limit an outside agent, which asks its model itself.")
