"""The workbench's addresses: one page, its files, and the JSON that its script asks for."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Literal

from jinja2 import Environment
from pydantic import BaseModel
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from efire.engine.steps import Info
from efire.errors import EfireError, InputError
from efire.explain.wording import VOCABULARY
from efire.runs.verdicts import verdict_file
from efire.settings import Model, validated
from efire.workbench import entity, review, rules, search
from efire.workbench.bench import Bench
from efire.workbench.guard import Guard
from efire.workbench.index import NotFoundError
from efire.workbench.sheets import SHEETS, Cells

PAGES = ("/", "/fact", "/entity", "/review", "/constraints", "/constraint", "/verdicts", "/changes")
MEDIA = {".js": "text/javascript", ".css": "text/css"}


class Nothing(BaseModel):
    pass


class Triple(BaseModel):
    subject: str
    relation: str
    object: str


class Verdict(BaseModel):
    role: Literal["labels", "merges", "constraints"]
    cells: Cells
    verdict: str | None


def make_app(bench: Bench, token: str) -> Starlette:
    def about(_: Nothing) -> Info:
        index = bench.index
        return index.choices | {
            "name": bench.out.name,
            "is_audit": index.is_audit,
            "columns": list(index.columns),
            "notes": index.summary["notes"],
            "mentions": index.summary.get("mentions"),
        }

    def verdicts(_: Nothing) -> Info:
        return {
            role: {
                "file": str(verdict_file(bench.out, role)),
                "rows": review.labels_of(bench.index, bench.out)
                if role == "labels"
                else [cells | {"verdict": sheet.verdict(cells)} for cells in sheet.read(bench.out)],
            }
            for role, sheet in SHEETS.items()
        }

    def judge(given: Verdict) -> Info:
        if given.role == "labels":
            return {"before": review.put_label(bench.index, bench.out, given.cells, given.verdict)}
        return {"before": SHEETS[given.role].put(bench.out, given.cells, given.verdict)}

    def run_again(_: Nothing) -> Info:
        bench.run_again()
        return bench.state()

    routes = [
        _api("about", Nothing, about),
        _api("state", Nothing, lambda _: bench.state()),
        _api("facts", search.Search, lambda asked: search.find(bench.index, asked)),
        _api("decision", Triple, lambda asked: bench.index.decision(asked.subject, asked.relation, asked.object)),
        _api("entity", entity.EntityView, lambda asked: entity.describe(bench.index, asked)),
        _api("constraints", rules.RuleSearch, lambda asked: rules.list_rules(bench.index, asked)),
        _api("constraint", rules.Rule, lambda asked: rules.preview(bench.index, asked)),
        _api("review", review.Asked, lambda asked: review.next_question(bench.index, bench.out, asked)),
        _api("changes", Nothing, lambda _: {"changes": bench.changes}),
        _api("verdicts", Nothing, verdicts),
        _api("verdicts", Verdict, judge, "POST"),
        _api("run", Nothing, run_again, "POST"),
        *_files(),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, token=token)])


def _api(name: str, model: type[Model], answer: Callable[[Model], Info], method: str = "GET") -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            given = await _body(request) if method == "POST" else dict(request.query_params)
            return JSONResponse(await run_in_threadpool(answer, validated(model, given)))
        except NotFoundError as error:
            return JSONResponse({"error": str(error)}, 404)
        except EfireError as error:
            return JSONResponse({"error": str(error)}, 400)
        except OSError as error:
            return JSONResponse({"error": str(error)}, 500)

    return Route(f"/api/{name}", endpoint, methods=[method])


async def _body(request: Request) -> Info:
    try:
        body: Info = await request.json()
    except (ValueError, RecursionError):
        raise InputError("The request is not JSON.") from None
    return body


def _files() -> list[Route]:
    """The report's styles and components are served as they are."""

    def fixed(path: str, text: str, media: str) -> Route:
        async def endpoint(_: Request) -> Response:
            return Response(text, media_type=media)

        return Route(path, endpoint)

    ours, report = files("efire.workbench"), files("efire.report")
    environment = Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}
    page = environment.from_string((ours / "page.html").read_text("utf-8")).render(words=VOCABULARY)
    assets = [*(ours / "static").iterdir(), report / "page.css", report / "components.js"]
    return [fixed(path, page, "text/html") for path in PAGES] + [
        fixed(f"/static/{each.name}", each.read_text("utf-8"), media)
        for each in assets
        if (media := MEDIA.get(Path(each.name).suffix))
    ]
