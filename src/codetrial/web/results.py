"""The results browser."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from codetrial.core.records import Record
from codetrial.core.results import Summary
from codetrial.engine.evidence import Evidence
from codetrial.engine.listing import Filters, Listing, find
from codetrial.engine.run_list import Listed
from codetrial.reports.boards import boards_of
from codetrial.reports.contents import Contents
from codetrial.reports.html import html_of
from codetrial.web.library import Library
from codetrial.web.routing import Results, as_json, described, page

router = APIRouter(tags=["results"])
RUNS_ON_A_PAGE = 50
Runs = Annotated[list[str], Query(default_factory=list, description="Default: every run")]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=1000)]


class RunList(Record):
    total: int
    runs: list[Listed]


class Revision(Record):
    revision: str


@router.get("/", include_in_schema=False)
def runs_page(request: Request, library: Results, offset: Offset = 0) -> Response:
    revision, listed = library.store.revision(), _listed(library, offset, RUNS_ON_A_PAGE)
    return page(
        request, "runs.html", listed=listed, offset=offset, step=RUNS_ON_A_PAGE, revision=revision
    )


@router.get("/results", include_in_schema=False)
def results_page(request: Request, library: Results, run: Runs) -> Response:
    revision, surveys = library.store.revision(), library.surveys(run)
    if not surveys:
        return runs_page(request, library)
    boards = boards_of(surveys, library.standings())
    return page(
        request, "browse.html", boards=boards, surveys=surveys, chosen=run, revision=revision
    )


@router.get("/report.html", include_in_schema=False)
def download_report(library: Results, run: Runs) -> Response:
    runs = [library.run(name) for name in run] or library.runs() or [library.run("last")]
    headers = {"Content-Disposition": 'attachment; filename="report.html"'}
    text = "".join(html_of(Contents(runs, library.store)))
    return Response(text, headers=headers, media_type="text/html")


@router.get("/api/runs", **described(RunList))
def list_runs(library: Results, offset: Offset = 0, limit: Limit = 100) -> Response:
    """Newest first."""
    return as_json(_listed(library, offset, limit))


@router.get("/api/runs/{run}", **described(Summary))
def summarise_run(library: Results, run: str) -> Response:
    """As `codetrial show RUN --json` prints it, and always with pass@1."""
    return as_json(library.surveys([run])[0].summary)


@router.get("/api/attempts", **described(Listing))
def list_attempts(
    library: Results,
    run: Runs,
    suite: str = "",
    entry: Annotated[str, Query(description="RUN.N, for the run's Nth result from 0")] = "",
    family: str = "",
    task_id: str = "",
    status: Annotated[str, Query(description="Or `failed`, `misleading`, `reviewed`")] = "",
    text: Annotated[str, Query(max_length=200)] = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> Response:
    filters = Filters(
        suite=suite, entry=entry, family=family, task_id=task_id, status=status, text=text
    )
    return as_json(find(library.surveys(run), library.standings(), filters, offset, limit))


@router.get("/api/runs/{run}/attempts/{position}", **described(Evidence))
def show_attempt(library: Results, run: str, position: int) -> Response:
    """The prompts, replies, code and grades."""
    return as_json(library.archive.evidence(*library.attempt(run, position)))


@router.get("/api/revision", **described(Revision))
def revision(library: Results) -> Response:
    """Changes whenever a result does."""
    return as_json(Revision(revision=library.store.revision()))


def _listed(library: Library, offset: int, limit: int) -> RunList:
    runs = library.runs()
    return RunList(total=len(runs), runs=[library.listed(r) for r in runs[offset : offset + limit]])
