"""A walk's addresses, under each of its three bases."""

from collections.abc import Awaitable, Callable
from functools import partial

from litestar.handlers import HTTPRouteHandler
from litestar.types import Method

from trailkeep.media import forms
from trailkeep.publishing import walks
from trailkeep.walks import languages, rules
from trailkeep.walks.guide import Guide
from trailkeep.walks.handlers.reader import HTML, JSON, answer, reader_of, shelf_of
from trailkeep.walks.handlers.views import Views
from trailkeep.walks.sql import Stamp
from trailkeep.web.call import Answer
from trailkeep.web.downloads import send_file
from trailkeep.web.rendering import View, Visit, page
from trailkeep_core.problems import Problem

WALK = "/walks/{name:str}"
Found = tuple[Guide, Stamp | None]  # Only what has a stamp is kept.
Find = Callable[[Visit], Awaitable[Found]]

# By their path under the base.
PARTS: dict[str, tuple[str, Callable[..., bytes]]] = {
    "": (HTML, Views.overview),
    "/walk": (HTML, Views.walk_mode),
    "/walk.json": (JSON, Views.data),
    "/map.json": (JSON, Views.chart),
}


def public_page(path: str, view: View, method: Method = "GET") -> HTTPRouteHandler:
    return page(method, path, refusal="walks/absent.jinja")(view)


async def find_public(visit: Visit) -> tuple[Guide, Stamp]:
    shelf = shelf_of(visit)
    stamp = await shelf.stamp(rules.stamp_of_walk, visit.path("name"))
    return await shelf.public(stamp), stamp


async def _find_preview(visit: Visit) -> Found:
    walk = await visit.read(walks.preview, visit.route_id)
    return await shelf_of(visit).guide(walk, f"/preview/{walk.route_id}", public=False), None


async def _find_edition(visit: Visit) -> Found:
    walk = await visit.read(walks.under_review, visit.path("edition_id"))
    return await guide_for_review(visit, walk), None


async def guide_for_review(visit: Visit, walk: walks.Walk) -> Guide:
    base = f"/moderation/editions/{visit.path('edition_id')}/walk"
    return await shelf_of(visit).guide(walk, base, public=False)


async def _show(
    visit: Visit, found: Found, path: str, media_type: str, view: Callable[..., bytes], *arguments: int
) -> Answer:
    guide, stamp = found
    reader, wishes = reader_of(visit, path)
    language = languages.best(wishes, guide.languages)
    return await answer(
        visit,
        media_type,
        lambda: view(Views(visit, reader, guide, language), *arguments),
        shelf_of(visit).pages if stamp else None,
        (stamp, reader, language, arguments),
    )


async def _part(find: Find, part: str, media_type: str, view: Callable[..., bytes], visit: Visit) -> Answer:
    found = await find(visit)
    return await _show(visit, found, found[0].base + part, media_type, view)


async def _station(visit: Visit, found: Found, station_id: str) -> Answer:
    guide = found[0]
    place = guide.places.get(station_id)
    if place is None:  # Not for good, since a later edition may bring the station back.
        reader, _ = reader_of(visit, guide.base)
        return visit.empty(302, {"location": reader.here(), "cache-control": "no-store"})
    return await _show(visit, found, guide.station_path(place), HTML, Views.station, place)


async def _sign(visit: Visit) -> Answer:
    shelf, short = shelf_of(visit), visit.path("short").lower()
    stamp = await shelf.stamp(rules.stamp_of_sign, short)
    return await _station(visit, (await shelf.public(stamp), stamp), short)


async def _unpublished_station(find: Find, visit: Visit) -> Answer:
    return await _station(visit, await find(visit), visit.path("station_id"))


async def _signs(visit: Visit) -> Answer:
    found, number = await find_public(visit), visit.number("page", visit.query("page")) or 1
    return await _show(visit, found, f"{found[0].base}/signs", HTML, Views.signs, number)


async def _media(find: Find, visit: Visit) -> Answer:
    guide, _ = await find(visit)
    sha256, _, ending = visit.path("file").partition(".")
    kind = guide.kinds.get(sha256)
    if kind is None:
        raise Problem("not_found")
    usual = forms.form_for(kind, small=visit.query("size") == "small")
    form = next((form for form in forms.all_for(kind) if form.name == (ending or usual.name)), None)
    if form is None:
        raise Problem("not_found")
    path, length = await forms.obtain(visit.services.files, guide.walk.route_id, sha256, form)
    return send_file(visit, path, length, form.media_type, f'"{path.name}-{length}"', public=guide.public)


def _under(base: str, find: Find) -> dict[str, View]:
    views: dict[str, View] = {base + part: partial(_part, find, part, *how) for part, how in PARTS.items()}
    views[base + "/media/{file:str}"] = partial(_media, find)
    if base != WALK:
        views[base + "/stations/{station_id:str}"] = partial(_unpublished_station, find)
    return views


_VIEWS: dict[str, View] = {
    **_under(WALK, find_public),
    **_under("/preview/{route_id:str}", _find_preview),
    **_under("/moderation/editions/{edition_id:str}/walk", _find_edition),
    WALK + "/signs": _signs,
    WALK + "/leaflet": partial(_part, find_public, "/leaflet", HTML, Views.leaflet),
    "/s/{short:str}": _sign,
    "/S/{short:str}": _sign,
}

HANDLERS = [
    *(public_page(path, view) for path, view in _VIEWS.items()),
    # Link checkers and messengers ask this way first.
    *(public_page(path, _VIEWS[path], "HEAD") for path in (WALK, "/s/{short:str}")),
]
