"""What the catalogue knows of each public walk, so that listing them reads no edition."""

from msgspec import Struct, json

from trailkeep.publishing import sql
from trailkeep.publishing.walks import Walk
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import RouteContent
from trailkeep_core.geometry import Position
from trailkeep_core.searching import folded


class Card(Struct, frozen=True, kw_only=True):
    content: RouteContent
    credit: str
    stations: int
    start: Position | None
    cover: str | None  # A photo's hash.


def enter(tx: Transaction, walk: Walk) -> None:
    """After every change to the public edition."""
    photos = (photo.sha256 for stop in walk.stops for photo in stop.content.photos)
    card = Card(
        content=walk.content,
        credit=walk.credit,
        stations=len(walk.stops),
        start=walk.stops[0].content.position,
        cover=next(photos, None),
    )
    words = [
        walk.content.title,
        walk.content.description,
        walk.credit,
        *(stop.content.title for stop in walk.stops),
    ]
    tx.run(
        sql.SET_CARD,
        route_id=walk.route_id,
        card=json.encode(card).decode(),
        folded_text=folded(" ".join(words)),
    )
