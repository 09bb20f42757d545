"""The list of public walks, for people and for search engines."""

from math import ceil

from msgspec import json

from trailkeep.walks.handlers.reader import HTML, JSON, Reader, answer, origin_of, reader_of, shelf_of
from trailkeep.walks.handlers.walk import WALK, find_public, public_page
from trailkeep.walks.shapes import Chart
from trailkeep.walks.sketching import sketch
from trailkeep.walks.telling import tell_card
from trailkeep.web.call import Answer
from trailkeep.web.rendering import Visit
from trailkeep_core.searching import QUERY_CHARACTERS

AT_ONCE = 24
_XML = "application/xml"
_NOT_FOR_ROBOTS = ("/api/", "/admin", "/moderation", "/preview/", "/report", "/*/site.zip", "/*/signs")


async def _catalogue(visit: Visit) -> Answer:
    shelf, query = shelf_of(visit), _query(visit)
    recent = shelf.recent()
    found = await shelf.search(recent, query)
    last = max(1, ceil(len(found) / AT_ONCE))
    number = min(last, visit.number("page", visit.query("page")) or 1)
    reader, wishes = reader_of(visit, "/walks", q=query, page=number if number > 1 else None)

    def make() -> bytes:
        shown = found[(number - 1) * AT_ONCE : number * AT_ONCE]
        cards = [(name, card, *tell_card(name, card, wishes, reader)) for name, card in shown]
        drawn = sketch([], [pin for _, _, pin, _ in cards])
        values = {"query": query, "count": len(found), "number": number, "last": last}
        return reader.render(visit, "walks/catalogue.jinja", cards=cards, drawn=drawn, **values)

    return await answer(visit, HTML, make, recent.pages, (reader, wishes))


async def _chart(visit: Visit) -> Answer:
    shelf, query = shelf_of(visit), _query(visit)
    recent = shelf.recent()
    found = await shelf.search(recent, query)
    reader, wishes = reader_of(visit, "/walks/map.json", q=query)

    def make() -> bytes:
        return json.encode(Chart([tell_card(name, card, wishes, reader)[0] for name, card in found], []))

    return await answer(visit, JSON, make, recent.pages, (reader, wishes))


async def _sitemaps(visit: Visit) -> Answer:
    """One for each walk, since a single one holds only 50,000 addresses."""
    shelf, reader = shelf_of(visit), Reader(origin_of(visit), "/sitemap.xml", "en")
    recent = shelf.recent()
    found = await shelf.search(recent, "")
    return await answer(
        visit, _XML, lambda: reader.render(visit, "walks/sitemaps.jinja", found=found), recent.pages, reader
    )


async def _sitemap(visit: Visit) -> Answer:
    guide, stamp = await find_public(visit)
    reader = Reader(origin_of(visit), f"{guide.base}/sitemap.xml", "en")
    pages = shelf_of(visit).pages
    return await answer(
        visit, _XML, lambda: reader.render(visit, "walks/sitemap.jinja", guide=guide), pages, (stamp, reader)
    )


async def _robots(visit: Visit) -> Answer:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in _NOT_FOR_ROBOTS)]
    text = "\n".join([*lines, f"Sitemap: {origin_of(visit)}/sitemap.xml\n"])
    return await answer(visit, "text/plain", text.encode, shelf_of(visit).recent().pages, text)


def _query(visit: Visit) -> str:
    return (visit.query("q") or "").strip()[:QUERY_CHARACTERS]


HANDLERS = [
    public_page("/walks", _catalogue),
    public_page("/walks", _catalogue, "HEAD"),
    public_page("/walks/map.json", _chart),
    public_page("/sitemap.xml", _sitemaps),
    public_page(WALK + "/sitemap.xml", _sitemap),
    public_page("/robots.txt", _robots),
]
