"""A walk in one language, with its addresses. Whatever gives photos or sound reads the disk."""

from typing import Protocol

from trailkeep.media import forms
from trailkeep.publishing.catalogue import Card
from trailkeep.storage.files import FileStore
from trailkeep.walks import measuring
from trailkeep.walks.guide import Guide
from trailkeep.walks.languages import best, direction
from trailkeep.walks.shapes import Chart, PhotoData, Pin, SoundData, StationData, WalkData, Words
from trailkeep.walks.sketching import Sketch, sketch
from trailkeep_core.translations import C, InLanguage, in_language

NEIGHBOURS = 2


class Linker(Protocol):
    def link(self, path: str, **query: object) -> str: ...


class Telling:
    def __init__(self, guide: Guide, language: str, links: Linker, files: FileStore) -> None:
        self.guide, self.language, self._links, self._files = guide, language, links, files
        self._main = guide.walk.content.language
        self._stations = [stop.content for stop in guide.walk.stops]
        self.count = len(self._stations)
        told = in_language(guide.walk.content, language)
        self.title = _words(told, self._main, "title", told.content.title)
        self.description = _words(told, self._main, "description", told.content.description)

    def pin(self, place: int) -> Pin:
        told = in_language(self._stations[place], self.language)
        title = _words(told, self._main, "title", told.content.title)
        return Pin(self._links.link(self.guide.station_path(place)), place + 1, title, told.content.position)

    def pins(self) -> list[Pin]:
        return [self.pin(place) for place in range(self.count)]

    def text(self, place: int) -> Words:
        told = in_language(self._stations[place], self.language)
        return _words(told, self._main, "text", told.content.text)

    def photos(self, place: int, most: int | None = None) -> list[PhotoData]:
        told, route_id = in_language(self._stations[place], self.language), self.guide.walk.route_id
        return [
            PhotoData(
                _words(told, self._main, photo.sha256, photo.caption),
                measuring.pictures(self._files, route_id, photo.sha256, f"{self.guide.base}/media"),
            )
            for photo in told.content.photos[:most]
        ]

    def cover(self) -> PhotoData | None:
        return next((photo for place in range(self.count) for photo in self.photos(place, 1)), None)

    def sounds(self, place: int) -> list[SoundData]:
        told = in_language(self._stations[place], self.language)
        return [
            SoundData(
                f"{self.guide.base}/media/{sound.sha256}.{forms.SOUND.name}",
                *measuring.recording(self._files, self.guide.walk.route_id, sound.sha256),
                _words(told, self._main, "recordings", sound.transcript),
            )
            for sound in told.content.recordings
        ]

    def station(self, place: int) -> StationData:
        pin = self.pin(place)
        return StationData(
            pin.address,
            pin.number,
            pin.title,
            pin.position,
            id=self.guide.ids[place],
            radius_m=self._stations[place].radius_m,
            text=self.text(place),
            photos=self.photos(place),
            sounds=self.sounds(place),
        )

    def sketch(self, around: int | None = None) -> Sketch | None:
        if around is None:
            return sketch(self.guide.path, self.pins())
        near = range(max(0, around - NEIGHBOURS), min(self.count, around + NEIGHBOURS + 1))
        pins = [self.pin(place) for place in sorted(near, key=around.__ne__)]
        return sketch(self.guide.path, pins, whole_path=len(near) == self.count)

    def chart(self) -> Chart:
        return Chart(self.pins(), self.guide.path)

    def data(self) -> WalkData:
        walk = self.guide.walk
        return WalkData(
            name=walk.name if self.guide.public else None,
            edition=walk.number,
            address=self._links.link(self.guide.base),
            language=self.language,
            title=self.title,
            credit=walk.credit,
            stations=[self.station(place) for place in range(self.count)],
            path=self.guide.path,
        )


def tell_card(name: str, card: Card, wishes: tuple[str, ...], links: Linker) -> tuple[Pin, Words]:
    """A walk in the catalogue, and its description."""
    told, main = in_language(card.content, best(wishes, card.languages)), card.content.language
    pin = Pin(links.link(f"/walks/{name}"), None, _words(told, main, "title", told.content.title), card.start)
    return pin, _words(told, main, "description", told.content.description)


def _words(told: InLanguage[C], main: str, part: str, text: str) -> Words:
    language = told.language_of(part, main)
    return Words(text, language, direction(language))
