"""Runs a PyGame program from the arena with no screen: frames go out, keys and clicks come in."""

from __future__ import annotations

import io
import json
import os
import threading
import time
import warnings
from importlib import import_module
from typing import Any

from ..ending import leave
from .line import Line
from .script import prepare, run_script

_FRAME_SECONDS = 1 / 40
_FASTEST_LOOP_SECONDS = 1 / 240
_FRAMES_IN_FLIGHT = 2
_TAP_SECONDS = 0.05
_KEYS = {
    "Enter": "RETURN", "NumpadEnter": "KP_ENTER", "Equal": "EQUALS", "BracketLeft": "LEFTBRACKET",
    "BracketRight": "RIGHTBRACKET", "ShiftLeft": "LSHIFT", "ShiftRight": "RSHIFT",
    "ControlLeft": "LCTRL", "ControlRight": "RCTRL", "AltLeft": "LALT", "AltRight": "RALT",
    "NumpadAdd": "KP_PLUS", "NumpadSubtract": "KP_MINUS",
}  # fmt: skip
_CHARACTERS = {"Enter": "\r", "Tab": "\t", "Backspace": "\b", "Escape": "\x1b"}


def main(payload: bytes, private: str) -> bytes:
    prepare()
    os.environ.update(
        SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1"
    )
    pygame = import_module("pygame")
    # The sandbox has no fonts, which is no fault of the program's. PyGame's own is used.
    warnings.filterwarnings("ignore", module="pygame.sysfont")
    line = Line()
    file = line.await_program()
    screen = _Screen(pygame, line, _Controls(pygame))
    threading.Thread(target=screen.listen, daemon=True).start()
    leave(run_script(file))


class _Screen:
    def __init__(self, pygame: Any, line: Line, controls: _Controls) -> None:
        self._pygame, self._line, self._controls = pygame, line, controls
        self._viewer = 0
        self._watched = threading.Event()
        self._drawing = threading.Lock()
        self._unsent: Any = None
        self._latest: Any = None
        self._sent = self._seen = 0
        self._sent_at = self._flipped_at = 0.0
        pygame.display.flip = pygame.display.update = self._flip

    def listen(self) -> None:
        threading.Thread(target=self._send_late_frames, daemon=True).start()
        while True:
            header, body = self._line.receive()
            if header["type"] == "websocket":
                self._welcome(header["id"])
            elif header["id"] != self._viewer:
                continue
            elif header["type"] == "websocket.disconnect":
                self._watched.clear()
            elif body == b"seen":
                self._seen += 1
            elif body:
                self._controls.apply(body)

    def _welcome(self, viewer: int) -> None:
        with self._drawing:
            self._line.send({"id": self._viewer, "type": "end"})
            self._line.send({"id": viewer, "type": "websocket.accept"})
            self._viewer, self._seen, self._unsent = viewer, self._sent, self._latest
            self._watched.set()

    def _flip(self, *_: object, **__: object) -> None:
        surface = self._pygame.display.get_surface()
        if surface is None:
            raise self._pygame.error("Display mode not set")
        first = self._latest is None
        self._unsent = self._latest = surface.copy()
        if first:
            self._line.send({"type": "ready"})
        # A game that began before anyone looked would be lost by then.
        self._watched.wait()
        self._send_frame()
        time.sleep(max(0.0, self._flipped_at + _FASTEST_LOOP_SECONDS - time.monotonic()))
        self._flipped_at = time.monotonic()

    def _send_late_frames(self) -> None:
        """A program that draws and then waits must still be seen."""
        while self._watched.wait():
            time.sleep(2 * _FRAME_SECONDS)
            self._send_frame()

    def _send_frame(self) -> None:
        with self._drawing:
            due = time.monotonic() - self._sent_at >= _FRAME_SECONDS
            if self._unsent is None or not due or self._sent - self._seen >= _FRAMES_IN_FLIGHT:
                return
            surface, self._unsent = self._unsent, None
            self._sent, self._sent_at = self._sent + 1, time.monotonic()
            image = io.BytesIO()
            self._pygame.image.save(surface, image, "frame.jpg")
            self._line.send({"id": self._viewer, "type": "websocket.send"}, image.getvalue())


class _Held:
    """Stands in for the array that `key.get_pressed` gives."""

    def __init__(self, keys: set[int]) -> None:
        self._keys = keys

    def __getitem__(self, key: int) -> bool:
        return key in self._keys

    def __len__(self) -> int:
        return 512

    def __iter__(self) -> Any:
        return (index < len(self._keys) for index in range(512))


class _Controls:
    """Posted events leave SDL's own state of keys and mouse as it was, so it is kept here."""

    def __init__(self, pygame: Any) -> None:
        self._pygame = pygame
        self._keys: set[int] = set()
        self._tapped: dict[int, float] = {}
        self._buttons = [False] * 5
        self._position = self._reported = (0, 0)
        self._modifiers = 0
        pygame.key.get_pressed = self._pressed
        pygame.key.get_mods = lambda: self._modifiers
        pygame.mouse.get_pos = lambda *_, **__: self._position
        pygame.mouse.get_rel = self._movement
        pygame.mouse.get_focused = pygame.key.get_focused = lambda: True
        pygame.mouse.get_pressed = lambda num_buttons=3, **_: tuple(self._buttons[:num_buttons])

    def apply(self, message: bytes) -> None:
        try:
            event = json.loads(message)
            (self._key if event["type"].startswith("key") else self._mouse)(event)
        except (ValueError, LookupError, TypeError, AttributeError, self._pygame.error):
            pass  # A message that is not our page's, or a game that has quit.

    def _pressed(self) -> _Held:
        """A press and release that both came between two looks must not be missed."""
        now = time.monotonic()
        for key, until in list(self._tapped.items()):
            if not until:
                self._tapped[key] = now + _TAP_SECONDS
            elif until < now:
                self._tapped.pop(key, None)
        return _Held(self._keys | set(self._tapped))

    def _movement(self) -> tuple[int, int]:
        (x, y), self._reported = self._reported, self._position
        return self._reported[0] - x, self._reported[1] - y

    def _post(self, kind: str, **fields: object) -> None:
        self._pygame.event.post(self._pygame.event.Event(getattr(self._pygame, kind), fields))

    def _key(self, event: dict[str, Any]) -> None:
        pygame, code = self._pygame, event["code"]
        for prefix, ours in (("Key", ""), ("Digit", ""), ("Arrow", ""), ("Numpad", "KP")):
            code = code if code in _KEYS else code.replace(prefix, ours)
        name = _KEYS.get(code) or (code.lower() if len(code) == 1 else code.upper())
        key = getattr(pygame, f"K_{name}", 0)
        text = event["key"] if len(event["key"]) == 1 else _CHARACTERS.get(event["key"], "")
        self._modifiers = sum(
            getattr(pygame, f"KMOD_L{each.upper()}") for each in event.get("modifiers", ())
        )
        fields = {"key": key, "mod": self._modifiers, "unicode": text, "scancode": 0}
        if event["type"] == "keydown":
            self._keys.add(key)
            self._tapped[key] = 0.0
            self._post("KEYDOWN", **fields)
            if len(event["key"]) == 1:
                self._post("TEXTINPUT", text=text)
        else:
            self._keys.discard(key)
            self._post("KEYUP", **fields)

    def _mouse(self, event: dict[str, Any]) -> None:
        (x, y), position = self._position, (int(event["x"]), int(event["y"]))
        self._position = position
        if event["type"] == "move":
            moved = (position[0] - x, position[1] - y)
            self._post("MOUSEMOTION", pos=position, rel=moved, buttons=tuple(self._buttons[:3]))
        elif event["type"] == "wheel":
            up = 1 if event["up"] else -1
            self._post("MOUSEWHEEL", x=0, y=up, precise_x=0.0, precise_y=up, flipped=False)
            self._post("MOUSEBUTTONDOWN", pos=position, button=4 if event["up"] else 5)
        else:
            down = self._buttons[event["button"]] = event["type"] == "down"
            kind = "MOUSEBUTTONDOWN" if down else "MOUSEBUTTONUP"
            self._post(kind, pos=position, button=event["button"] + 1)
