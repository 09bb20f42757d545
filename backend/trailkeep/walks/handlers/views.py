"""The pages of one walk, alike for the public, a preview, a review and the static site. Each one blocks."""

from collections.abc import Iterable
from math import ceil

import segno
from msgspec import json

from trailkeep.walks import languages
from trailkeep.walks.guide import Guide
from trailkeep.walks.handlers.reader import INTERFACE_LANGUAGES, Reader
from trailkeep.walks.handlers.styling import stylesheet
from trailkeep.walks.telling import Telling
from trailkeep.web.rendering import Visit
from trailkeep_core.geometry import distance_m
from trailkeep_core.problems import Problem

SIGNS_AT_ONCE = 50
# Each needs a look at its file, and a page with more is no guide to anyone.
PHOTOS_IN_LIST = 200


def switch(offered: Iterable[str]) -> dict[str, str]:
    """The interface's languages are on offer even where the walk lacks them."""
    tags = list(offered)
    tags += [tag for tag in INTERFACE_LANGUAGES if not any(each.partition("-")[0] == tag for each in tags)]
    return {tag: languages.own_name(tag) for tag in tags}


class Views:
    def __init__(self, visit: Visit, reader: Reader, guide: Guide, language: str) -> None:
        self._visit, self._reader, self._guide = visit, reader, guide
        self._telling = Telling(guide, language, reader, visit.services.files)

    def overview(self) -> bytes:
        return self._render("walk", illustrated=PHOTOS_IN_LIST)

    def station(self, place: int) -> bytes:
        telling = self._telling
        station = telling.station(place)
        before = telling.pin(place - 1) if place else None
        after = telling.pin(place + 1) if place + 1 < telling.count else None
        onward_m = (
            after and after.position and station.position and distance_m(station.position, after.position)
        )
        return self._render(
            "station", station=station, before=before, after=after, onward_m=onward_m, stylesheet=stylesheet()
        )

    def walk_mode(self) -> bytes:
        return self._render("walk_mode", illustrated=PHOTOS_IN_LIST)

    def data(self) -> bytes:
        return json.encode(self._telling.data())

    def chart(self) -> bytes:
        return json.encode(self._telling.chart())

    def signs(self, number: int) -> bytes:
        places = range(self._telling.count)[(number - 1) * SIGNS_AT_ONCE :][:SIGNS_AT_ONCE]
        if not places:
            raise Problem("not_found")
        last = ceil(self._telling.count / SIGNS_AT_ONCE)
        return self._render("signs", places=places, number=number, last=last, qr=_qr)

    def leaflet(self) -> bytes:
        return self._render("leaflet", qr=_qr)

    def _render(self, name: str, **values: object) -> bytes:
        guide = self._guide
        return self._reader.render(
            self._visit,
            f"walks/{name}.jinja",
            guide=guide,
            walk=guide.walk,
            telling=self._telling,
            languages=switch(guide.languages),
            **values,
        )


def _qr(address: str) -> str:
    """A quarter of it can weather away."""
    return segno.make_qr(address, error="q").svg_inline(
        omitsize=True, light="#fff", svgclass="qr", lineclass=None
    )
