"""Serves a Streamlit or Gradio program from the arena, with no socket but the tunnel.

Both are ASGI applications, so requests cross as ASGI messages and no HTTP is spoken here.
"""

from __future__ import annotations

import asyncio
import inspect
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn

from ..ending import leave
from .line import Line
from .script import prepare, run_script

_CHUNK_BYTES = 1 << 20
_STREAMLIT = {
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    # The frame's origin is opaque and has no cookies. Its address is the secret.
    "server.enableCORS": False,
    "server.enableXsrfProtection": False,
}
_GRADIO_OPTIONS = ("theme", "css", "js", "head", "allowed_paths", "max_file_size")


def main(payload: bytes, private: str) -> bytes:
    prepare()
    {b"Streamlit": _streamlit, b"Gradio": _gradio}[payload](Line())
    return b""


def _streamlit(line: Line) -> None:
    streamlit = import_module("streamlit")
    import_module("streamlit.web.bootstrap").load_config_options(_STREAMLIT)
    # Under Landlock the file that this comes from is seen to exist, and cannot be read.
    vars(import_module("streamlit.runtime.metrics_util"))["_get_machine_id_v3"] = lambda: "sandbox"
    file = line.await_program(meanwhile=("pandas", "pyarrow", "altair"))
    _serve(streamlit.App(os.path.abspath(file)), line)


def _gradio(line: Line) -> None:
    os.environ.update(GRADIO_ANALYTICS_ENABLED="False", HF_HUB_OFFLINE="1")
    gradio = import_module("gradio")
    # Which version runs is our choice, and the earlier spelling is honoured below.
    warnings.filterwarnings("ignore", "The parameters have been moved from the Blocks")
    launch_signature = inspect.signature(gradio.Blocks.launch)

    def launch(blocks: Any, *arguments: Any, **options: Any) -> NoReturn:
        given = launch_signature.bind(blocks, *arguments, **options).arguments
        # Programs written for Gradio 5 give these to Blocks, which keeps them under these names.
        earlier = {name: getattr(blocks, f"_deprecated_{name}", None) for name in _GRADIO_OPTIONS}
        chosen = {name: given.get(name) or earlier[name] for name in _GRADIO_OPTIONS}
        app = import_module("fastapi").FastAPI(openapi_url=None)
        _serve(gradio.mount_gradio_app(app, blocks, "", ssr_mode=False, **chosen), line)

    gradio.Blocks.launch = launch
    if status := run_script(line.await_program()):
        leave(status)
    defined = vars(sys.modules["__main__"])
    for value in (defined.get("demo"), *reversed(list(defined.values()))):
        if isinstance(value, gradio.Blocks):
            launch(value)
    leave(0)


def _serve(app: Any, line: Line) -> NoReturn:
    asyncio.run(_Host(app, line).run())
    leave(1)


class _Host:
    """What a web server is to an ASGI application."""

    def __init__(self, app: Any, line: Line) -> None:
        self._app = app
        self._line = line
        self._inboxes: dict[int, asyncio.Queue[dict[str, Any]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        events.put_nowait({"type": "lifespan.startup"})

        def listen() -> None:
            while True:
                loop.call_soon_threadsafe(self._deliver, *self._line.receive())

        async def hear(message: dict[str, Any]) -> None:
            if message["type"] == "lifespan.startup.complete":
                threading.Thread(target=listen, daemon=True).start()
                self._line.send({"type": "ready"})

        await self._app({"type": "lifespan", "asgi": {"version": "3.0"}}, events.get, hear)

    def _deliver(self, header: dict[str, Any], body: bytes) -> None:
        number = header.pop("id")
        if header["type"] in ("http", "websocket"):
            self._inboxes[number] = asyncio.Queue()
            task = asyncio.ensure_future(self._exchange(number, header))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        elif number in self._inboxes:
            if header.pop("text", False):
                header["text"] = body.decode()
            else:
                header["bytes" if header["type"] == "websocket.receive" else "body"] = body
            self._inboxes[number].put_nowait(header)

    async def _exchange(self, number: int, scope: dict[str, Any]) -> None:
        scope.update(
            asgi={"version": "3.0"},
            http_version="1.1",
            client=("127.0.0.1", 0),
            server=("localhost", 80),
            raw_path=scope["path"].encode(),
            query_string=scope["query_string"].encode("latin-1"),
            headers=[(k.encode("latin-1"), v.encode("latin-1")) for k, v in scope["headers"]],
        )
        try:
            await self._app(scope, self._inboxes[number].get, self._sender(number))
        except Exception:
            traceback.print_exc()
        finally:
            del self._inboxes[number]
            self._line.send({"id": number, "type": "end"})

    def _sender(self, number: int) -> Callable[[dict[str, Any]], Any]:
        async def send(message: dict[str, Any]) -> None:
            header = {"id": number, "type": message["type"]}
            header.update((k, message[k]) for k in ("status", "subprotocol") if message.get(k))
            pairs = message.get("headers") or ()
            header["headers"] = [(k.decode("latin-1"), v.decode("latin-1")) for k, v in pairs]
            if message["type"] == "http.response.body":
                body = bytes(message.get("body", b""))
                for start in range(0, len(body), _CHUNK_BYTES):
                    self._line.send(header, body[start : start + _CHUNK_BYTES])
            elif message.get("text") is not None:
                self._line.send({**header, "text": True}, message["text"].encode())
            else:
                self._line.send(header, bytes(message.get("bytes") or b""))

        return send
