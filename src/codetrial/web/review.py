"""The review queue, and the page where one attempt is reviewed."""

import contextlib
import heapq
import threading
from typing import Annotated
from urllib.parse import unquote, urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from msgspec.structs import replace

from codetrial.engine import reviews
from codetrial.engine.decisions.comparing import label_of
from codetrial.engine.review_agreement import Agreement, agreement
from codetrial.engine.review_queue import Queue, queue
from codetrial.engine.reviews import Filed, Opinion, Standing
from codetrial.reports.boards import model_name
from codetrial.web.library import Library
from codetrial.web.results import Limit, Offset, Runs
from codetrial.web.routing import Results, as_json, body, described, page

router = APIRouter(tags=["review"])
_NAME_COOKIE = "codetrial-name"
_QUEUE_SHOWN, _RECENT_SHOWN, _LOOK_AHEAD = 15, 10, 50
_one_correction = threading.Lock()
"""Each takes a sandbox of its own, and many at once could fill the machine."""


@router.get("/review", include_in_schema=False)
def queue_page(request: Request, library: Results, run: Runs) -> Response:
    run = [library.run(name).id for name in run if name]
    reviewed = _reviewed(library, run)
    filed = (filed for standing in reviewed for filed in standing.reviews)
    recent = [
        (each, outcome.task_id)
        for each in heapq.nlargest(_RECENT_SHOWN, filed, key=lambda each: each.time)
        if (outcome := library.store.outcomes.at(library.run(each.run), each.position))
    ]
    return page(
        request,
        "queue.html",
        queue=queue(library.surveys(run), library.standings(), _name(request), _QUEUE_SHOWN),
        agreement=agreement(reviewed),
        reviewed=len(reviewed),
        recent=recent,
        runs=library.runs(),
        chosen=run,
        reviewer=_name(request),
    )


@router.get("/review/next", include_in_schema=False)
def next_in_queue(
    request: Request, library: Results, run: Runs, after: str = "", skipped: Offset = 0
) -> Response:
    """`after` is the attempt that is being left. If it is still waiting, it was skipped."""
    surveys, most = library.surveys(run), skipped + _LOOK_AHEAD
    waiting = queue(surveys, library.standings(), _name(request), most).attempts
    places = [f"{each.run}/attempts/{each.position}" for each in waiting]
    skipped = places.index(after) + 1 if after in places else skipped
    runs = [("run", name) for name in run]
    if skipped >= len(places):
        return RedirectResponse(f"/review?{urlencode(runs)}", 303)
    query = urlencode([*runs, ("skipped", skipped)])
    return RedirectResponse(f"/runs/{places[skipped]}?{query}", 303)


@router.get("/runs/{name}/attempts/{position}", include_in_schema=False)
def attempt_page(request: Request, library: Results, name: str, position: int) -> Response:
    run, outcome = library.attempt(name, position)
    evidence = library.archive.evidence(run, outcome)
    unchanged = library.archive.task(run, outcome).unchanged
    return page(
        request,
        "inspect.html",
        attempt=evidence,
        label=model_name(label_of(run, outcome.attempt.condition)),
        standing=library.standings().get((run.id, position, outcome.attempt.answer)),
        editable=evidence.files or {evidence.answer_file: unchanged[evidence.answer_file]},
        concerns=reviews.CONCERNS,
        reviewer=_name(request),
        query=request.url.query,
    )


@router.get("/api/runs/{run}/attempts/{position}/reviews", **described(Standing))
def list_reviews(library: Results, run: str, position: int) -> Response:
    found, outcome = library.attempt(run, position)
    standing = library.standings().get((found.id, position, outcome.attempt.answer))
    return as_json(standing or reviews.standing_of(()))


@router.post(
    "/api/runs/{run}/attempts/{position}/reviews", **described(Filed, takes=Opinion, status=201)
)
def add_review(
    request: Request,
    library: Results,
    run: str,
    position: int,
    opinion: Annotated[Opinion, body(Opinion)],
) -> Response:
    """Whoever has signed in is the reviewer. A correction is graded before this returns."""
    opinion = replace(opinion, reviewer=request.state.reviewer or opinion.reviewer)
    with _one_correction if opinion.correction else contextlib.nullcontext():
        filed = reviews.add_review(library.store, *library.attempt(run, position), opinion)
    return as_json(filed, 201)


@router.get("/api/queue", **described(Queue))
def list_queue(
    request: Request,
    library: Results,
    run: Runs,
    reviewer: Annotated[str, Query(description="Leaves out what this person has reviewed")] = "",
    limit: Limit = 100,
) -> Response:
    """The most pressing first."""
    name = reviewer or _name(request)
    return as_json(queue(library.surveys(run), library.standings(), name, limit))


@router.get("/api/agreement", **described(Agreement))
def show_agreement(library: Results, run: Runs) -> Response:
    return as_json(agreement(_reviewed(library, [library.run(name).id for name in run])))


def _name(request: Request) -> str:
    """Without sign-in, the name that this browser last reviewed under."""
    signed_in: str | None = request.state.reviewer
    return signed_in or unquote(request.cookies.get(_NAME_COOKIE, ""))


def _reviewed(library: Library, runs: list[str]) -> list[Standing]:
    return [each for (run, *_), each in library.standings().items() if not runs or run in runs]
