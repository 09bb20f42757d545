"""Pages that the server renders. They need no script, and set no cookie."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast, get_args
from urllib.parse import parse_qsl, quote, urlencode

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import Request, Response
from litestar.handlers import HTTPRouteHandler
from litestar.types import Method
from msgspec import Struct, json

from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import lean
from trailkeep.web.errors import answer_error
from trailkeep.web.scripts import built_script
from trailkeep.web.wording import Wording
from trailkeep_core.limits import MB
from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_core.wire import Language

T = TypeVar("T")
View = Callable[["Visit"], Awaitable[Answer]]

_LANGUAGES = get_args(Language)
_ASSETS = Path(__file__).parent.parent / "static/assets"
_TEMPLATES = Environment(
    loader=PackageLoader("trailkeep"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["built_script"] = built_script


class Page(Struct, frozen=True):
    """What a page's route handler has as ``opt["page"]``."""

    method: Method
    path: str


class Visit(Call):
    """A request for a page. Templates get it as ``visit``, and its wording as ``t``."""

    is_static = False
    has_contributions = True  # Whether the page leads to the map and the news.

    def __init__(self, request: Request[Any, Any, Any]) -> None:
        super().__init__(request)
        wish = request.query_params.get("lang") if request.scope["query_string"] else None
        self._chosen = cast(Language, wish) if wish in _LANGUAGES else None
        self.address = "/" + request.scope["path"].lstrip("/")  # With two slashes, a link would name a host.
        self.is_form = request.method == "POST"
        self.typed: dict[str, str] = {}  # The form that was sent, for showing it again.
        self.problem: ProblemDetails | None = None

    @cached_property
    def language(self) -> Language:
        return self._chosen or self.browser.language

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.language)

    async def form(self, kind: type[T]) -> T:
        body = (await self.raw_body(MB)).decode(errors="replace")
        # PostgreSQL cannot even compare a NUL.
        self.typed = dict(parse_qsl(body.replace("\0", "").replace("%00", ""), keep_blank_values=True))
        try:
            return msgspec.convert(self.typed, kind, strict=False)
        except msgspec.ValidationError as error:
            raise Problem("malformed_request", reason=str(error)[:300]) from error

    def link(self, path: str, **query: object) -> str:
        """Keeps the language that the reader chose."""
        given = {name: value for name, value in {"lang": self._chosen, **query}.items() if value}
        return quote(path) + (f"?{urlencode(given)}" if given else "")

    service = link  # To something that only the server has. A static site spells the two differently.

    def here(self, **query: object) -> str:
        """A link to this page, with these parameters changed."""
        kept = {name: value for name, value in self._request.query_params.items() if name != "done"}
        address = self.link(self.address).partition("?")[0]
        return f"{address}?{urlencode(kept | query)}"

    def sign_in_link(self, back: str) -> str:
        """To the app, which signs the reader in and sends them to ``back``."""
        return "/#/door/" + quote(back, safe="")

    def base_map(self) -> dict[str, object]:
        settings, maps = self.services.settings, self.state.maps
        archive = msgspec.to_builtins(maps.about) if maps else None
        return {"tile_url": settings.tile_url, "tile_credit": settings.tile_credit, "archive": archive}

    def fill(self, template: str, language: Language, /, **values: object) -> bytes:
        """It blocks."""
        styles = [f"/assets/{path.name}" for path in _ASSETS.glob("pages-*.css")]
        common = {"visit": self, "t": Wording(language), "settings": self.services.settings, "styles": styles}
        values["has_contributions"] = self.has_contributions
        return _TEMPLATES.get_template(template).render(common | values).encode()

    async def render(self, template: str, /, **values: object) -> Answer:
        with suppress(Exception):  # The page may be the one that says that the database is away.
            self.has_contributions = await self.state.shelf.has_contributions()
        values["done"] = f"done.{self._request.query_params.get('done')}"
        body = await asyncio.to_thread(self.fill, template, self.language, **values)
        headers = {"cache-control": "no-store", "content-language": self.language}
        return self.send(body, "text/html", self.problem.status if self.problem else 200, headers)

    def redirect(self, path: str, *, done: str) -> Answer:
        """After a form, so that a reload repeats nothing. The next page shows the message ``done.<done>``."""
        return self.empty(303, {"location": self.link(path, done=done)})

    async def _renew_session(self) -> None:
        """Left to the app, since it takes a cookie."""


def answer_stray(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """Someone who mistypes an address gets a page in their language. Programs get the problem itself."""
    answer = answer_error(request, error)
    wants_page = "text/html" in request.headers.get("accept", "")
    if answer.status_code != 404 or not wants_page or request.scope["path"].startswith("/api"):
        return answer
    visit = Visit(request)
    visit.problem = json.decode(answer.content, type=ProblemDetails)
    body = visit.fill("problem.jinja", visit.language, done="")
    return Response(body, status_code=404, media_type="text/html", headers={"cache-control": "no-store"})


def page(
    method: Method, path: str, *, again: View | None = None, refusal: str = "problem.jinja"
) -> Callable[[View], HTTPRouteHandler]:
    """A refused form is shown by ``again``, with the problem and the input. Failing that, by ``refusal``."""

    def declare(view: View) -> HTTPRouteHandler:
        async def handle(request: Request[Any, Any, Any]) -> Answer:
            visit = Visit(request)
            for attempt in filter(None, (view, again)):
                try:
                    return await attempt(visit)
                except Exception as error:
                    visit.problem = json.decode(answer_error(request, error).content, type=ProblemDetails)
            return await visit.render(refusal)

        return lean(method, path, handle, {"page": Page(method, path)})

    return declare
