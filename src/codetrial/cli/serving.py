"""`serve`."""

import contextlib
import errno
import socket
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codetrial.cli.console import Reporter, print_json
from codetrial.cli.grammar.arena import FLAGS
from codetrial.cli.grammar.reports import PORT
from codetrial.core.errors import InputError
from codetrial.core.extras import require_extra
from codetrial.core.folders import store_folder
from codetrial.store.store import Store

if TYPE_CHECKING:
    from codetrial.arena.live.settings import ArenaSettings
    from codetrial.arena.previews.settings import Settings

_EVERYWHERE = ("0.0.0.0", "::", "")
_LOCAL_NAMES = ("localhost", "::1")


def serve(arguments: Namespace) -> int:
    require_extra("serve", "`serve`", "fastapi", "uvicorn")
    import uvicorn

    from codetrial.web.app import create_app
    from codetrial.web.guards import MAX_REQUEST_BYTES, Access, is_loopback
    from codetrial.web.tokens import Tokens

    host = arguments.host.strip("[]").lower()
    names = {name.lower().partition(":")[0] for name in arguments.allow_host}
    if not is_loopback(host):
        names |= {host, socket.gethostname().lower()}
    _check(arguments, shared=bool(names))
    battles, previews = _arena_settings(arguments), _preview_settings(host)
    # Tokens are shown once, so they are made only when all else has worked.
    with _listen(host, arguments.port) as listener, Store():
        tokens = Tokens(store_folder(), arguments.reviewer, renew=arguments.new_tokens)
        identify = tokens.identify if tokens.reviewers else None
        app = create_app(Access(identify=identify, hosts=frozenset(names)), battles, previews)
        address = _address(host, listener.getsockname()[1])
        links = {name: f"{address}/sign-in#{token}" for name, token in tokens.new.items()}
        _announce(address, {name: links.get(name) for name in tokens.reviewers}, arguments.json)
        config = uvicorn.Config(
            app,
            log_level="warning",
            server_header=False,
            ws_max_size=MAX_REQUEST_BYTES,
            timeout_graceful_shutdown=5,
        )
        # Ctrl-C is how a server is meant to end.
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return 0


def _check(arguments: Namespace, *, shared: bool) -> None:
    if shared and not arguments.reviewer:
        raise InputError(
            "other machines could reach this server, so people must sign in. "
            "Add --reviewer NAME for each of them."
        )
    if arguments.new_tokens and not arguments.reviewer:
        raise InputError("--new-tokens needs to know whose. Add --reviewer NAME.")
    if not 0 <= (arguments.port or 0) <= 65535:
        raise InputError(f"{arguments.port} is no port. Choose one from 0 to 65535.")
    for name in arguments.allow_host:
        if "/" in name or "*" in name:
            raise InputError(f"--allow-host takes one name, such as evals.example, not {name!r}.")


def _arena_settings(arguments: Namespace) -> "ArenaSettings":
    from codetrial.arena.live.roster import Roster
    from codetrial.arena.live.settings import load_settings

    flags = {name: getattr(arguments, name) for name in FLAGS}
    settings = load_settings(flags, dict(arguments.weight))
    if not Roster(settings).is_free and settings.budget is None:
        Reporter().warn("the arena has no budget. If its models are paid for, add --budget USD.")
    return settings


def _preview_settings(host: str) -> "Settings":
    """Voters who reach the server from elsewhere must reach its previews too."""
    from codetrial.arena.previews.settings import Settings, load_settings

    previews = load_settings()
    if previews.host != Settings().host or previews.url or host in _LOCAL_NAMES:
        return previews
    return replace(previews, host=host)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listen(host, 0)
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"cannot listen on {host}, port {PORT if port is None else port}: {cause}. "
            "Choose another --port or --host."
        ) from None


def _address(host: str, port: int) -> str:
    host = socket.gethostname() if host in _EVERYWHERE else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _announce(address: str, links: dict[str, str | None], as_json: bool) -> None:
    if as_json:
        print_json({"url": address, "sign_in": links})
    else:
        print(f"Serving {store_folder()} at {address} (Ctrl-C stops it)")
        for name, link in links.items():
            print(f"  {name}: {link or 'has a token already; --new-tokens replaces it'}")
        if any(links.values()):
            print("Give each person their own link. It is not shown again.")
    sys.stdout.flush()
