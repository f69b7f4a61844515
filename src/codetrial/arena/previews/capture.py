"""Runs a program and records what a person would have seen, as evidence for a judge."""

import asyncio
import contextlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from codetrial.arena.previews.manager import Previews
from codetrial.arena.previews.outputs import shortened
from codetrial.arena.previews.programs import EnvironmentName, Output, Preview, Program
from codetrial.arena.previews.visiting import Visit
from codetrial.core.errors import SandboxError
from codetrial.core.extras import require_extra
from codetrial.core.records import Record

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=1024",
)


class Capture(Record):
    environment: EnvironmentName | None
    stdout: str = ""
    """With what a page wrote to its console."""
    stderr: str = ""
    """With a page's uncaught errors."""
    exit_status: int | None = None
    """None for a page, and for a program that was still running."""
    problem: str = ""
    """Why it could not run, or how it failed."""
    notes: tuple[str, ...] = ()
    screenshots: tuple[bytes, ...] = ()
    """PNG, 1,024 pixels wide: before the interaction and after it. For the interpreter there is
    one, and only where the program made figures."""
    actions: tuple[str, ...] = ()
    """What was done between the two, in words. These quote the page, and so the candidate."""


def capture(previews: Previews, program: Program) -> Capture:
    """Safe from many threads. Raises SandboxError only where the fault is ours."""
    preview = previews.open(program)
    visit = Visit(preview)
    try:
        if preview.output.figures if preview.output else not preview.problem:
            # On a thread of its own, since the caller's may have an event loop running.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(lambda: asyncio.run(_browse(visit, preview))).result()
    finally:
        closed = previews.close(preview.id)
    output = preview.output or closed or Output()
    ending = f"The program {output.ending}." if output.failed else ""
    return Capture(
        environment=preview.environment,
        stdout=shortened(output.stdout + "".join(f"{line}\n" for line in visit.logs)),
        stderr=shortened(output.stderr + "".join(f"{line}\n" for line in visit.errors)),
        exit_status=output.exit_status,
        problem=preview.problem or ending or visit.problem,
        notes=preview.notes,
        screenshots=tuple(visit.screenshots),
        actions=tuple(visit.actions),
    )


def find_browser() -> str:
    require_extra("judge", "Taking screenshots", "playwright")
    for name in (os.environ.get("CHROMIUM"), *_BROWSERS):
        if name and (path := shutil.which(name)):
            return path
    raise SandboxError(
        "screenshots need Chromium. Install it, or name it in the variable CHROMIUM."
    )


async def _browse(visit: Visit, preview: Preview) -> None:
    path = find_browser()
    from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright:
        try:
            browser = await _launch(playwright, path, preview.address.split("/")[2])
            page = await browser.new_page(
                viewport={"width": 1024, "height": 1024}, accept_downloads=False
            )
        except Error as error:
            raise SandboxError(f"cannot start Chromium: {error.message[:300]}") from None
        await visit.run(page)
        if not browser.is_connected():
            raise SandboxError("Chromium ended while it showed a preview")
        with contextlib.suppress(Error):
            await browser.close()


async def _launch(playwright: "Playwright", path: str, host: str) -> "Browser":
    """Whatever is not for the preview origin goes to it all the same, as a proxy that refuses."""
    from playwright.async_api import Error

    flags = [
        *_FLAGS,
        f"--proxy-server=http://{host}",
        f"--proxy-bypass-list=<-loopback>;{host}",
        f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host.rpartition(':')[0]}",
    ]
    # Chromium's own sandbox does not start for root, nor in most containers.
    if not hasattr(os, "geteuid") or os.geteuid():
        with contextlib.suppress(Error):
            return await playwright.chromium.launch(
                executable_path=path, args=flags, chromium_sandbox=True
            )
    return await playwright.chromium.launch(executable_path=path, args=flags)
