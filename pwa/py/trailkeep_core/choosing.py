"""The content that a person's choices in a comparison make."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.comparison import (
    FILE_FIELDS,
    Choice,
    Field,
    LanguageRow,
    OrderRow,
    PathRow,
    Row,
    TextRow,
    words_by_file,
)
from trailkeep_core.content import Content, Photo, Recording, RouteContent, StationContent, StationTranslation
from trailkeep_core.geometry import PathSummary
from trailkeep_core.problems import Problem

S = TypeVar("S", bound=Struct)

_EDITED: dict[type[Row], type] = {TextRow: str, PathRow: PathSummary}


class _Picked(Struct, frozen=True):
    row: Row
    choice: Choice
    value: Any


def choose(
    rows: list[Row],
    mine: Content,
    current: Content,
    choices: Mapping[str, Choice],
    edited: Mapping[str, object],
) -> Content:
    """``edited`` holds the text or the path for each "edited" row."""
    picks: dict[str | None, list[_Picked]] = {}
    for row in rows:
        choice = choices.get(row.key)
        if choice is None or (
            choice == "edited" and not isinstance(edited.get(row.key), _EDITED.get(type(row), ()))
        ):
            raise Problem("choice_missing")
        value = edited[row.key] if choice == "edited" else getattr(row, choice)
        picks.setdefault(row.language, []).append(_Picked(row, choice, value))
    translations = {
        tag: translation
        for tag in {*mine.translations, *current.translations, *filter(None, picks)}
        if (translation := _translation(tag, mine, current, picks.get(tag, []))) is not None
    }
    return replace(_applied(mine, current, picks.get(None, [])), translations=translations).normalised()


def gives_up_mine(rows: list[Row], choices: Mapping[str, Choice]) -> bool:
    return any(
        row.changer != "current" and row.mine != row.current and choices[row.key] != "mine" for row in rows
    )


def _translation(tag: str, mine: Content, current: Content, picks: list[_Picked]) -> object:
    if isinstance(mine, RouteContent):
        if picks and isinstance(picks[0].row, LanguageRow):
            return picks[0].value
        return _applied(mine.translations[tag], current.translations[tag], picks)
    assert isinstance(current, StationContent)
    ours, theirs = (side.translations.get(tag, StationTranslation()) for side in (mine, current))
    captions = theirs.captions | ours.captions | _picked_words("photos", picks)
    others = [pick for pick in picks if pick.row.field != "photos"]
    return replace(_applied(ours, theirs, others), captions=captions)


def _applied(mine: S, current: Struct, picks: list[_Picked]) -> S:
    fields: dict[str, object] = {}
    for field, value in {pick.row.field: pick.value for pick in picks}.items():
        fields[field] = _chosen_files(field, mine, current, picks) if field in FILE_FIELDS else value
    return replace(mine, **fields)


def _picked_words(field: Field, picks: list[_Picked]) -> dict[str, Any]:
    """By file, its caption or transcript. None if the file is to go."""
    return {
        sha256: pick.value
        for pick in picks
        if pick.row.field == field and (sha256 := getattr(pick.row, "sha256", None))
    }


def _chosen_files(
    field: Field, mine: Struct, current: Struct, picks: list[_Picked]
) -> tuple[Photo | Recording, ...]:
    in_current_order = any(
        isinstance(pick.row, OrderRow) and pick.row.field == field and pick.choice == "current"
        for pick in picks
    )
    leading, other = (current, mine) if in_current_order else (mine, current)
    files = {file.sha256: file for file in getattr(leading, field)}
    order, place = list(files), 0
    for file in getattr(other, field):
        if file.sha256 not in files:  # It goes behind the file that it followed on its own side.
            files[file.sha256] = file
            order.insert(place, file.sha256)
        place = order.index(file.sha256) + 1
    said = words_by_file(list(files.values())) | _picked_words(field, picks)
    return tuple(type(files[sha256])(sha256, said[sha256]) for sha256 in order if said[sha256] is not None)
