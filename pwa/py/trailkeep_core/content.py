"""What people write into a station or a route: its normal form, its limits and its fingerprint."""

import re
from collections.abc import Container
from hashlib import sha256
from typing import Annotated, TypeAlias, TypeVar

from msgspec import Meta, Struct, json
from msgspec.structs import replace

from trailkeep_core import limits
from trailkeep_core.geometry import PathSummary, Position, on_earth, rounded
from trailkeep_core.problems import Problem
from trailkeep_core.ranks import is_rank

Sha256: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]

# Word processors paste a manual line break as a vertical tab, and a page break as a form feed.
_LINE_BREAK = re.compile(r"\r\n?|[\v\f]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Photo(Struct, frozen=True, forbid_unknown_fields=True):
    sha256: Sha256
    caption: str = ""


class Recording(Struct, frozen=True, forbid_unknown_fields=True):
    sha256: Sha256
    transcript: str = ""


File = TypeVar("File", Photo, Recording)


class StationContent(Struct, frozen=True, kw_only=True, tag_field="kind", tag="station"):
    title: str
    rank: str
    text: str = ""
    position: Position | None = None
    radius_m: float = 25.0
    photos: tuple[Photo, ...] = ()
    recordings: tuple[Recording, ...] = ()

    def normalised(self) -> "StationContent":
        """The form that is stored, compared and hashed. Of a subclass, it gives the content alone."""
        return StationContent(
            title=one_line(self.title),
            rank=self.rank,
            text=paragraphs(self.text),
            position=self.position and rounded(self.position),
            radius_m=round(float(self.radius_m), 1),
            photos=_once_each([Photo(p.sha256, paragraphs(p.caption)) for p in self.photos]),
            recordings=_once_each([Recording(r.sha256, paragraphs(r.transcript)) for r in self.recordings]),
        )

    def check(self) -> None:
        _check_words(
            self.title, self.text, *(p.caption for p in self.photos), *(r.transcript for r in self.recordings)
        )
        if self.position and not on_earth(*self.position):
            raise Problem("position_invalid", value=str(list(self.position)))
        least, most = limits.RADIUS_METRES
        if not least <= self.radius_m <= most:
            raise Problem("radius_invalid", least=least, most=most)
        if not is_rank(self.rank):
            raise Problem("rank_invalid")
        if len(self.photos) + len(self.recordings) > limits.FILES_PER_STATION:
            raise Problem("too_many_files", limit=limits.FILES_PER_STATION)

    def files(self) -> list[str]:
        return [photo.sha256 for photo in self.photos] + [sound.sha256 for sound in self.recordings]

    def without_files(self, hashes: Container[str]) -> "StationContent":
        return replace(
            self,
            photos=tuple(photo for photo in self.photos if photo.sha256 not in hashes),
            recordings=tuple(sound for sound in self.recordings if sound.sha256 not in hashes),
        )


class RouteContent(Struct, frozen=True, kw_only=True, tag_field="kind", tag="route"):
    title: str
    description: str = ""
    path: PathSummary | None = None

    def normalised(self) -> "RouteContent":
        return RouteContent(
            title=one_line(self.title), description=paragraphs(self.description), path=self.path
        )

    def check(self) -> None:
        _check_words(self.title, self.description)

    def files(self) -> list[str]:
        return [self.path.sha256] if self.path else []


Content: TypeAlias = StationContent | RouteContent


def differing(content: Content, other: Content | None) -> list[str]:
    """The names of the fields that differ. None do if there is nothing to compare with."""
    return [f for f in content.__struct_fields__ if other and getattr(content, f) != getattr(other, f)]


def fingerprint(station: StationContent) -> str:
    """SHA-256 over every field of normalised content. Files count by the hashes of their bytes."""
    place = (station.position, station.radius_m, station.rank)
    return sha256(
        json.encode((station.title, station.text, *place, station.photos, station.recordings))
    ).hexdigest()


def paragraphs(text: str) -> str:
    if _CONTROL.search(text):  # Also finds every line break that is not yet a plain one.
        text = _CONTROL.sub("", _LINE_BREAK.sub("\n", text))
    return text.strip()


def one_line(text: str) -> str:
    return " ".join(paragraphs(text).split())


def _once_each(files: list[File]) -> tuple[File, ...]:
    first: dict[str, File] = {}
    for file in files:
        first.setdefault(file.sha256, file)
    return tuple(first.values())


def _check_words(title: str, *texts: str) -> None:
    if not title:
        raise Problem("title_missing")
    if len(title) > limits.TITLE_CHARACTERS:
        raise Problem("title_too_long", limit=limits.TITLE_CHARACTERS)
    if any(len(text) > limits.TEXT_CHARACTERS for text in texts):
        raise Problem("text_too_long", limit=limits.TEXT_CHARACTERS)
