"""What the pages' scripts read. An element with ``data-map`` holds the address of a ``Chart``."""

from msgspec import Struct

from trailkeep_core.geometry import Position


class Words(Struct, frozen=True):
    """A text with the language that it really is in, which is the main one if it has no translation."""

    text: str
    language: str
    direction: str  # "ltr", "rtl", or "auto" for an unknown language.


class Picture(Struct, frozen=True):
    address: str
    width: int
    height: int
    bytes: int  # An estimate until the file has first been served. So is a sound's.


class PhotoData(Struct, frozen=True):
    caption: Words
    sizes: list[Picture]  # The smallest first. There are up to three.


class SoundData(Struct, frozen=True):
    address: str
    seconds: float
    bytes: int
    transcript: Words  # Its language is the sound's, also if it has no text.


class Pin(Struct, frozen=True):
    address: str  # Of its page.
    number: int | None  # None in the catalogue, where a pin stands for a whole walk.
    title: Words
    position: Position | None  # Only a preview has stations without one.


class StationData(Pin, frozen=True):
    id: str  # The same in every language and edition.
    radius_m: float
    text: Words
    photos: list[PhotoData]
    sounds: list[SoundData]


class Chart(Struct, frozen=True):
    stations: list[Pin]
    path: list[list[Position]]  # Thinned, with a gap between each segment and the next.


class WalkData(Struct, frozen=True, kw_only=True):
    """``<base>/walk.json``. It has all that a ``Chart`` has."""

    name: str | None  # None unless it is public.
    edition: int
    address: str
    language: str
    title: Words
    credit: str
    stations: list[StationData]
    path: list[list[Position]]
