"""Which languages a route has, and how it reads in one of them."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.content import Content, Photo, Recording, RouteContent, StationContent, StationTranslation

C = TypeVar("C", RouteContent, StationContent)


class InLanguage(Struct, Generic[C], frozen=True):
    content: C  # It has no translations.
    language: str
    # The parts that really are in it: "title", "description", "text", "recordings" with their transcripts,
    # and a photo's SHA-256 for its caption. The others are in the main language.
    translated: frozenset[str]

    def language_of(self, part: str, main: str) -> str:
        return self.language if part in self.translated else main


def languages(route: RouteContent, stations: Iterable[StationContent]) -> list[str]:
    """Those in which there is something to read or hear. The main one is first."""
    tags = {tag for tag, translation in route.translations.items() if any(translation.words())}
    tags.update(tag for station in stations for tag in station.translations)
    return [route.language, *sorted(tags - {route.language})]


def in_language(content: C, language: str) -> InLanguage[C]:
    """Part by part, what is not translated stays in the main language."""
    translation = content.translations.get(language)
    if translation is None:
        return InLanguage(replace(content, translations={}), language, frozenset())
    fields: dict[str, Any] = {
        name: value for name in translation.__struct_fields__ if (value := getattr(translation, name))
    }
    captions: dict[str, str] = fields.pop("captions", {})
    translated = frozenset([*fields, *captions])
    if isinstance(content, StationContent):
        fields["photos"] = tuple(Photo(p.sha256, captions.get(p.sha256, p.caption)) for p in content.photos)
    return InLanguage(replace(content, **fields, translations={}), language, translated)


def is_complete(station: StationContent, language: str) -> bool:
    """Whether a visitor would meet nothing of the main language."""
    captions = {photo.sha256 for photo in station.photos if photo.caption}
    needed = {part for part in ("title", "text", "recordings") if getattr(station, part)} | captions
    return needed <= in_language(station, language).translated


def with_recording(station: StationContent, recording: Recording, language: str | None) -> StationContent:
    """None is the main language."""
    if language is None:
        return replace(station, recordings=(*station.recordings, recording))
    before = station.translations.get(language, StationTranslation())
    after = replace(before, recordings=(*before.recordings, recording))
    return replace(station, translations=station.translations | {language: after})


def titles(content: Content) -> list[str]:
    """In every language, for a search."""
    return [content.title, *(translation.title for translation in content.translations.values())]


def all_words(content: Content) -> list[str]:
    """Every text in every language, the main title first."""
    return [text for each in (content, *content.translations.values()) for text in each.words()]
