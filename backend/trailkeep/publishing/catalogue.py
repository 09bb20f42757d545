"""What the catalogue knows of each public walk, so that listing them reads no edition."""

from typing import TypeVar

from msgspec import Struct, json
from msgspec.structs import replace

from trailkeep.publishing import sql
from trailkeep.publishing.walks import Walk
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import RouteContent, RouteTranslation
from trailkeep_core.geometry import Position
from trailkeep_core.searching import folded
from trailkeep_core.translations import all_words, languages, titles

_Described = TypeVar("_Described", RouteContent, RouteTranslation)
DESCRIPTION_CHARACTERS = 300


class Card(Struct, frozen=True, kw_only=True):
    content: RouteContent  # With only the beginning of each description.
    languages: tuple[str, ...]
    credit: str
    stations: int
    start: Position | None
    cover: str | None  # A photo's hash.


def enter(tx: Transaction, walk: Walk) -> None:
    """After every change to the public edition."""
    photos = (photo.sha256 for stop in walk.stops for photo in stop.content.photos)
    card = Card(
        content=replace(
            _shortened(walk.content),
            translations={tag: _shortened(each) for tag, each in walk.content.translations.items()},
        ),
        languages=tuple(languages(walk.content, (stop.content for stop in walk.stops))),
        credit=walk.credit,
        stations=len(walk.stops),
        start=walk.stops[0].content.position,
        cover=next(photos, None),
    )
    words = [
        *all_words(walk.content),
        walk.credit,
        *(title for stop in walk.stops for title in titles(stop.content)),
    ]
    tx.run(
        sql.SET_CARD,
        route_id=walk.route_id,
        card=json.encode(card).decode(),
        folded_text=folded(" ".join(words)),
    )


def _shortened(content: _Described) -> _Described:
    return replace(content, description=content.description[:DESCRIPTION_CHARACTERS])
