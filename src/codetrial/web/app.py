"""The server: its routers and its navigation, behind the guards."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from codetrial._version import __version__
from codetrial.arena.live.battles import Arena
from codetrial.arena.live.limits import Refusal
from codetrial.arena.live.settings import ArenaSettings
from codetrial.arena.previews.settings import Settings
from codetrial.core.errors import CodetrialError, InputError
from codetrial.reports.pages import ASSETS
from codetrial.store.store import Store
from codetrial.web import arena, compare, leaderboard, results, review, session
from codetrial.web.guards import Access, Guards
from codetrial.web.library import Library, NotFound
from codetrial.web.routing import Problem, as_json, page, with_schemas

# A new part of the site is a router here, and an entry in the navigation. Its templates go in
# templates/ and extend site.html; its scripts and styles go in assets/.
ROUTERS = (
    results.router,
    compare.router,
    review.router,
    arena.router,
    leaderboard.router,
    session.router,
)
NAVIGATION = (
    ("Runs", "/"),
    ("Results", "/results"),
    ("Compare", "/compare"),
    ("Review", "/review"),
    ("Arena", "/arena"),
    ("Leaderboard", "/leaderboard"),
)


def create_app(
    access: Access | None = None,
    battles: ArenaSettings | None = None,
    previews: Settings | None = None,
) -> FastAPI:
    """Over the store in CODETRIAL_HOME, which stays open until the server stops."""
    store = Store()
    live = Arena(store, battles or ArenaSettings(), previews or Settings())

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with store, contextlib.closing(live):
            yield

    # FastAPI's own pages of documentation load their scripts from the internet.
    app = FastAPI(
        title="codetrial", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.state.library = Library(store)
    app.state.arena = live
    app.state.access = access or Access()
    app.state.navigation = NAVIGATION
    for router in ROUTERS:
        app.include_router(router)
    assets = StaticFiles(directory=Path(__file__).with_name("assets"))
    assets.all_directories.append(ASSETS)
    app.mount("/assets", assets)
    for kind in (CodetrialError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guards, access=app.state.access)
    app.openapi = with_schemas(app.openapi)  # type: ignore[method-assign]
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        status, cause = error.status, str(error)
    elif isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, cause = 400, f"`{first['loc'][-1]}`: {first['msg']}."
    else:
        status = (
            404 if isinstance(error, NotFound) else 400 if isinstance(error, InputError) else 503
        )
        cause = str(error)
    if request.url.path.startswith("/api/"):
        response = as_json(Problem(detail=cause), status)
    else:
        response = page(request, "problem.html", status, cause=cause, code=status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
