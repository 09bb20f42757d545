"""Reads the form for a contribution, which can bring a photo along."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from msgspec import Struct, ValidationError, convert
from multipart import MultipartError, PushMultipartParser, parse_options_header

from trailkeep.access.staff import require_staff
from trailkeep.contributions import intake, listing, reading
from trailkeep.contributions.handlers.common import become_someone
from trailkeep.web.rendering import Visit
from trailkeep_core import limits
from trailkeep_core.contributions import Contribution, ContributionWrite
from trailkeep_core.formats.coordinates import pair
from trailkeep_core.geometry import on_earth
from trailkeep_core.problems import Problem
from trailkeep_core.shapes import Point, Shape

_MOST_FIELDS = 20


class _Form(Struct):
    category: str = ""
    title: str = ""
    description: str = ""
    name: str = ""
    walk: str = ""
    station: str = ""
    coordinates: str = ""
    photo: str = ""  # The hash of one that the server has.
    remove_photo: bool = False
    revision: int | None = None
    discard_votes: bool = False


async def read_edit(visit: Visit, *, by_staff: bool) -> tuple[str, ContributionWrite]:
    """For the contribution in the address, whose id comes first."""
    try:
        if by_staff:
            await visit.read(require_staff)
        before = await visit.read(reading.get, visit.path("contribution_id"))
    except Problem:
        with suppress(Problem):
            await _read_form(visit, takes_photo=False)  # The refusal shows what was typed.
        raise
    return before.id, await read_write(visit, before)


async def read_write(visit: Visit, before: Contribution | None) -> ContributionWrite:
    """Checked. With no new place, the one from before stays."""
    form = await _read_form(visit, takes_photo=True)
    return ContributionWrite(
        geometry=await _place(visit, form, before),
        category=form.category,
        title=form.title,
        description=form.description,
        name=form.name,
        photo=None if form.remove_photo else form.photo or None,
        walk=form.walk or None,
        revision=form.revision,
        discard_votes=form.discard_votes,
    ).checked()


async def _read_form(visit: Visit, *, takes_photo: bool) -> _Form:
    kind, options = parse_options_header(visit.header("content-type") or "")
    if kind != "multipart/form-data":
        return await visit.form(_Form)
    try:
        await _read_parts(visit, options.get("boundary", ""), takes_photo)
        return convert(visit.typed, _Form, strict=False)
    except (MultipartError, ValidationError) as error:
        raise Problem("malformed_request", reason=str(error)[:300]) from error


async def _place(visit: Visit, form: _Form, before: Contribution | None) -> Shape:
    if form.coordinates.strip():
        if both := pair(form.coordinates):
            lon, lat = both if both[0].axis == "lon" or both[1].axis == "lat" else both[::-1]
            if on_earth(lon.value, lat.value) and not (lon.axis and lon.axis == lat.axis):
                return Point((lon.value, lat.value))
    elif form.station:
        walk = await visit.services.database.read(lambda tx: listing.find_walk(tx, form.walk))
        if walk is None:
            raise Problem("walk_not_public")
        for stop in walk.stops:
            if stop.short == form.station and stop.content.position:
                return Point(stop.content.position)
    elif before:
        return before.geometry
    raise Problem("place_missing")


async def _read_parts(visit: Visit, boundary: str, takes_photo: bool) -> None:
    """The photo comes last in the form, so all that was typed can be shown again if it is refused."""
    events, typed_bytes = _events(visit, boundary), 0
    async for part in events:
        if part.filename:
            if not takes_photo:
                return
            await become_someone(visit)
            services = visit.services
            sha256 = await intake.take(
                services.database, services.files, visit.caller, _content(events), None
            )
            visit.typed |= {"photo": sha256, "remove_photo": "false"}
            continue
        value = bytearray()
        async for chunk in _content(events):
            value += chunk
            typed_bytes += len(chunk)
            limits.check_size(typed_bytes, limits.MB, "request_too_large")
        visit.typed[part.name] = value.decode(errors="replace").replace("\0", "")


async def _events(visit: Visit, boundary: str) -> AsyncIterator[Any]:
    """For each part its headers, then pieces of its content, then None."""
    with PushMultipartParser(boundary, max_segment_count=_MOST_FIELDS) as parser:
        async for chunk in visit.chunks():
            for event in parser.parse(chunk):
                yield event


async def _content(events: AsyncIterator[Any]) -> AsyncIterator[bytes]:
    while chunk := await anext(events, None):
        yield chunk
