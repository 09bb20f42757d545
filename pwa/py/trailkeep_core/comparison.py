"""The three-way comparison of original, mine and current.

There is one row for each thing that either side changed. A row that only one side changed suggests that
side; a clash suggests nothing. Each translation has rows of its own, after those of the main language.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import words
from trailkeep_core.content import (
    Content,
    Photo,
    Recording,
    RouteContent,
    RouteTranslation,
    StationContent,
    StationTranslation,
)
from trailkeep_core.geometry import PathSummary, Position, distance_m

Choice: TypeAlias = Literal["mine", "current", "edited"]
Changer: TypeAlias = Literal["mine", "current", "both"]
Field: TypeAlias = Literal[
    "title", "description", "text", "position", "radius_m", "rank", "path", "photos", "recordings", "language"
]

FILE_FIELDS = ("photos", "recordings")


class _Row(Struct, frozen=True, kw_only=True, tag_field="kind"):
    key: str
    field: Field
    changer: Changer
    suggested: Choice | None
    language: str | None = None  # Of the translation that the row is about.


class TextRow(_Row, frozen=True, kw_only=True, tag="text"):
    original: str
    mine: str
    current: str
    mine_spans: list[words.Span]
    current_spans: list[words.Span]
    merged: str | None  # If both changed it in different places. It is what "edited" starts from.
    sha256: str | None  # The file, for a caption or a transcript.


class PositionRow(_Row, frozen=True, kw_only=True, tag="position"):
    original: Position | None
    mine: Position | None
    current: Position | None
    mine_moved_m: float | None
    current_moved_m: float | None
    apart_m: float | None


class ValueRow(_Row, frozen=True, kw_only=True, tag="value"):
    original: float | str
    mine: float | str
    current: float | str


class PathRow(_Row, frozen=True, kw_only=True, tag="path"):
    original: PathSummary | None
    mine: PathSummary | None
    current: PathSummary | None


class FileRow(_Row, frozen=True, kw_only=True, tag="file"):
    """A file that only one of the two sides has. Each side gives its caption or transcript, or None."""

    sha256: str
    original: str | None
    mine: str | None
    current: str | None


class OrderRow(_Row, frozen=True, kw_only=True, tag="order"):
    original: list[str]
    mine: list[str]
    current: list[str]


class LanguageRow(_Row, frozen=True, kw_only=True, tag="language"):
    """A language that only one of the two sides has for the route."""

    original: RouteTranslation | None
    mine: RouteTranslation | None
    current: RouteTranslation | None


Row: TypeAlias = TextRow | PositionRow | ValueRow | PathRow | FileRow | OrderRow | LanguageRow


def compare(original: Content, mine: Content, current: Content) -> list[Row]:
    sides = original, mine, current
    rows = [_minding_captions(row, sides) for row in _rows(sides)]
    for tag in sorted({tag for side in sides for tag in side.translations}):
        rows += (replace(row, key=f"{tag}/{row.key}", language=tag) for row in _translation_rows(tag, sides))
    return rows


def contrast(mine: Content, current: Content) -> list[Row]:
    """For two states with no original in common. Every difference is a clash."""
    return [replace(row, changer="both", suggested=None) for row in compare(current, mine, current)]


def words_by_file(files: Sequence[Photo | Recording]) -> dict[str, str]:
    return {file.sha256: file.caption if isinstance(file, Photo) else file.transcript for file in files}


def _rows(sides: Sequence[Struct]) -> Iterator[Row]:
    for field in get_args(Field):
        values: list[Any] = [getattr(side, field, None) for side in sides]
        if values[0] == values[1] == values[2]:
            continue
        if field in FILE_FIELDS:
            yield from _file_rows(field, *map(words_by_file, values))
        else:
            yield _field_row(field, *values)


def _translation_rows(tag: str, sides: Sequence[Content]) -> Iterator[Row]:
    if routes := [side.translations.get(tag) for side in sides if isinstance(side, RouteContent)]:
        was, mine, now = routes
        if mine and now:
            yield from _rows([was or RouteTranslation(), mine, now])
        elif mine or now:
            verdict = _verdict("language", "language", was, mine, now)
            yield LanguageRow(**verdict, original=was, mine=mine, current=now)
        return
    stations = [side for side in sides if isinstance(side, StationContent)]
    translations = [station.translations.get(tag, StationTranslation()) for station in stations]
    yield from _rows(translations)
    _, with_me, with_them = (words_by_file(station.photos) for station in stations)
    for sha256 in filter(with_them.__contains__, with_me):  # Other captions come and go with their photo.
        captions = [translation.captions.get(sha256, "") for translation in translations]
        if len(set(captions)) > 1:
            yield _text_row(f"photos/{sha256}", "photos", sha256, *captions)


def _minding_captions(row: Row, sides: Sequence[Content]) -> Row:
    """Removing a photo also clashes with a change to its caption in another language."""
    if not (isinstance(row, FileRow) and row.field == "photos"):
        return row
    translated = (
        {
            tag: each.captions[row.sha256]
            for tag, each in side.translations.items()
            if row.sha256 in each.captions
        }
        for side in sides
        if isinstance(side, StationContent)
    )
    states = zip((row.original, row.mine, row.current), translated, strict=True)
    return replace(row, **_verdict(row.key, row.field, *states))


def _verdict(key: str, field: Field, original: object, mine: object, current: object) -> dict[str, Any]:
    changer = "current" if mine == original else "mine" if current == original else "both"
    suggested = changer if changer != "both" else "mine" if mine == current else None
    return {"key": key, "field": field, "changer": changer, "suggested": suggested}


def _field_row(field: Field, original: Any, mine: Any, current: Any) -> Row:
    if field in ("title", "description", "text"):
        return _text_row(field, field, None, original, mine, current)
    row = _verdict(field, field, original, mine, current) | {
        "original": original,
        "mine": mine,
        "current": current,
    }
    if field == "position":
        return PositionRow(
            **row,
            mine_moved_m=_apart(original, mine),
            current_moved_m=_apart(original, current),
            apart_m=_apart(mine, current),
        )
    return PathRow(**row) if field == "path" else ValueRow(**row)


def _apart(a: Position | None, b: Position | None) -> float | None:
    return distance_m(a, b) if a and b else None


def _text_row(key: str, field: Field, sha256: str | None, original: str, mine: str, current: str) -> TextRow:
    verdict = _verdict(key, field, original, mine, current)
    merged = words.merge(original, mine, current) if verdict["suggested"] is None else None
    if merged is not None:
        verdict["suggested"] = "edited"
    return TextRow(
        **verdict,
        original=original,
        mine=mine,
        current=current,
        mine_spans=words.differences(original, mine),
        current_spans=words.differences(original, current),
        merged=merged,
        sha256=sha256,
    )


def _file_rows(
    field: Field, original: dict[str, str], mine: dict[str, str], current: dict[str, str]
) -> Iterator[Row]:
    for sha256 in mine | current:
        key = f"{field}/{sha256}"
        if sha256 in mine and sha256 in current:
            texts = original.get(sha256, ""), mine[sha256], current[sha256]
            if len(set(texts)) > 1:
                yield _text_row(key, field, sha256, *texts)
        else:
            # Removing a file whose caption the other side changed comes out as a clash.
            was, with_me, now = original.get(sha256), mine.get(sha256), current.get(sha256)
            verdict = _verdict(key, field, was, with_me, now)
            yield FileRow(**verdict, sha256=sha256, original=was, mine=with_me, current=now)
    orders = [[sha for sha in side if sha in mine and sha in current] for side in (original, mine, current)]
    if orders[1] != orders[2]:
        verdict = _verdict(field, field, *orders)
        yield OrderRow(**verdict, original=orders[0], mine=orders[1], current=orders[2])
