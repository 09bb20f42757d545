"""An edition as a moderator reads it: every word and file in every language, with what is new marked."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.publishing import sql, standing, walks
from trailkeep.publishing.walks import Walk
from trailkeep.storage.transaction import Transaction
from trailkeep_core import words
from trailkeep_core.content import RouteContent, RouteTranslation, StationContent
from trailkeep_core.geometry import distance_m
from trailkeep_core.media import MediaKind
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Publication
from trailkeep_core.words import Span


class Piece(Struct, frozen=True):
    """A text, or a file with its caption or transcript."""

    kind: Literal["title", "text", "photo", "recording"]
    language: str
    sha256: str | None
    spans: list[Span]
    is_new: bool


class Entry(Struct, frozen=True, kw_only=True):
    """The route's own fields, or a station."""

    title: str
    state: Literal["new", "changed", "same"]
    pieces: list[Piece]
    dropped: int = 0  # Pieces that the last edition had.
    moved_m: int = 0
    radius_m: int | None = None  # If it has changed.


class Review(Struct, frozen=True, kw_only=True):
    edition: sql.Edition
    walk: Walk
    publication: Publication
    earlier: Walk | None
    own: Entry
    credit: list[Span]
    stations: list[Entry]
    removed: list[str]  # The titles of stations.
    reordered: bool
    others: list[sql.Edition]
    by_admin: bool


def get(tx: Transaction, caller: Caller, edition_id: str) -> Review:
    walk = walks.under_review(tx, caller, edition_id)
    editions = {each.number: each for each in tx.rows(sql.EDITIONS, route_id=walk.route_id)}
    earlier = walks.of_edition(tx, editions[walk.number - 1]) if walk.number > 1 else None
    before = {stop.id: stop.content for stop in earlier.stops} if earlier else {}
    now = {stop.id: stop.content for stop in walk.stops}
    return Review(
        edition=editions.pop(walk.number),
        walk=walk,
        publication=standing.publication(standing.of_route(tx, walk.route_id)),
        earlier=earlier,
        own=_entry(earlier.content if earlier else None, walk.content),
        credit=words.differences((earlier or walk).credit, walk.credit),
        stations=[_entry(before.get(stop.id), stop.content) for stop in walk.stops],
        removed=[content.title for station_id, content in before.items() if station_id not in now],
        reordered=[each for each in before if each in now] != [each for each in now if each in before],
        others=list(editions.values()),
        by_admin=identity.require(tx, caller).role == "admin",
    )


def kind_of_file(tx: Transaction, caller: Caller, edition_id: str, sha256: str) -> MediaKind:
    walk = walks.under_review(tx, caller, edition_id)
    if sha256 not in walk.files():
        raise Problem("not_found")
    is_photo = any(photo.sha256 == sha256 for stop in walk.stops for photo in stop.content.photos)
    return "photo" if is_photo else "recording"


def _entry(before: RouteContent | StationContent | None, now: RouteContent | StationContent) -> Entry:
    old, new = _texts(before) if before else {}, _texts(now)
    pieces = [
        Piece(*key, words.differences(old.get(key, text), text), is_new=before is not None and key not in old)
        for key, text in new.items()
    ]
    moved_m, radius_m, is_same = 0, None, before == now
    if isinstance(before, StationContent) and isinstance(now, StationContent):
        if before.position and now.position and before.position != now.position:
            moved_m = max(1, round(distance_m(before.position, now.position)))
        radius_m = round(now.radius_m) if now.radius_m != before.radius_m else None
        is_same = replace(before, rank=now.rank) == now
    return Entry(
        title=now.title,
        state="new" if before is None else "same" if is_same else "changed",
        pieces=pieces,
        dropped=len(old.keys() - new.keys()),
        moved_m=moved_m,
        radius_m=radius_m,
    )


_Key: TypeAlias = tuple[Literal["title", "text", "photo", "recording"], str, str | None]


def _texts(content: RouteContent | StationContent) -> dict[_Key, str]:
    """By kind, language and file. The main language is the empty one."""
    texts: dict[_Key, str] = {("title", "", None): content.title}
    if isinstance(content, RouteContent):
        texts["text", "", None] = content.description
    else:
        texts["text", "", None] = content.text
        texts |= {("photo", "", photo.sha256): photo.caption for photo in content.photos}
        texts |= {("recording", "", sound.sha256): sound.transcript for sound in content.recordings}
    for tag, translation in content.translations.items():
        texts["title", tag, None] = translation.title
        if isinstance(translation, RouteTranslation):
            texts["text", tag, None] = translation.description
        else:
            texts["text", tag, None] = translation.text
            texts |= {("photo", tag, sha256): caption for sha256, caption in translation.captions.items()}
            texts |= {("recording", tag, sound.sha256): sound.transcript for sound in translation.recordings}
    return {key: text for key, text in texts.items() if text or key[2]}
