"""What people write into a station or a route: its normal form, its limits and its fingerprint."""

import re
from collections.abc import Collection, Container, Iterator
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
# A language tag of RFC 5646, in its usual case only, so that no language has two spellings.
_TAG = re.compile(
    r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?(-[a-z0-9]{5,8}|-[0-9][a-z0-9]{3})*(-x(-[a-z0-9]{1,8})+)?"
)
_TAG_CHARACTERS = 35


class Photo(Struct, frozen=True, forbid_unknown_fields=True):
    sha256: Sha256
    caption: str = ""


class Recording(Struct, frozen=True, forbid_unknown_fields=True):
    sha256: Sha256
    transcript: str = ""


File = TypeVar("File", Photo, Recording)


class StationTranslation(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A station in one more language. Whatever is empty is shown in the main language."""

    title: str = ""
    text: str = ""
    captions: dict[Sha256, str] = {}  # By the station's photo.
    recordings: tuple[Recording, ...] = ()

    def normalised(self, photos: tuple[Photo, ...]) -> "StationTranslation":
        captions = {photo.sha256: paragraphs(self.captions.get(photo.sha256, "")) for photo in photos}
        return StationTranslation(
            title=one_line(self.title),
            text=paragraphs(self.text),
            captions={sha256: caption for sha256, caption in sorted(captions.items()) if caption},
            recordings=_tidied(self.recordings),
        )

    def __bool__(self) -> bool:
        return bool(self.title or self.text or self.captions or self.recordings)

    def words(self) -> list[str]:
        return [self.title, self.text, *self.captions.values(), *(r.transcript for r in self.recordings)]


class RouteTranslation(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An empty one is kept: it says that the route is to be translated into its language."""

    title: str = ""
    description: str = ""

    def normalised(self) -> "RouteTranslation":
        return RouteTranslation(title=one_line(self.title), description=paragraphs(self.description))

    def words(self) -> list[str]:
        return [self.title, self.description]


class StationContent(Struct, frozen=True, kw_only=True, tag_field="kind", tag="station"):
    title: str
    rank: str
    text: str = ""
    position: Position | None = None
    radius_m: float = 25.0
    photos: tuple[Photo, ...] = ()
    recordings: tuple[Recording, ...] = ()
    translations: dict[str, StationTranslation] = {}  # By language tag.

    def normalised(self) -> "StationContent":
        """The form that is stored, compared and hashed. Of a subclass, it gives the content alone."""
        translations = {}
        for tag in sorted(self.translations):
            if translation := self.translations[tag].normalised(self.photos):
                translations[tag] = translation
        return StationContent(
            title=one_line(self.title),
            rank=self.rank,
            text=paragraphs(self.text),
            position=self.position and rounded(self.position),
            radius_m=round(float(self.radius_m), 1),
            photos=_once_each([Photo(p.sha256, paragraphs(p.caption)) for p in self.photos]),
            recordings=_tidied(self.recordings),
            translations=translations,
        )

    def check(self) -> None:
        _check_words(self)
        if self.position and not on_earth(*self.position):
            raise Problem("position_invalid", value=str(list(self.position)))
        least, most = limits.RADIUS_METRES
        if not least <= self.radius_m <= most:
            raise Problem("radius_invalid", least=least, most=most)
        if not is_rank(self.rank):
            raise Problem("rank_invalid")
        if len(self.files()) > limits.FILES_PER_STATION:
            raise Problem("too_many_files", limit=limits.FILES_PER_STATION)

    def words(self) -> list[str]:
        """The texts in the main language, the title first."""
        return [
            self.title,
            self.text,
            *(p.caption for p in self.photos),
            *(r.transcript for r in self.recordings),
        ]

    def all_recordings(self) -> Iterator[Recording]:
        """Those of every language."""
        yield from self.recordings
        for translation in self.translations.values():
            yield from translation.recordings

    def files(self) -> list[str]:
        return [photo.sha256 for photo in self.photos] + [sound.sha256 for sound in self.all_recordings()]

    def without_files(self, hashes: Container[str]) -> "StationContent":
        def kept(files: tuple[File, ...]) -> tuple[File, ...]:
            return tuple(file for file in files if file.sha256 not in hashes)

        translations = {
            tag: replace(translation, recordings=kept(translation.recordings))
            for tag, translation in self.translations.items()
        }
        return replace(
            self, photos=kept(self.photos), recordings=kept(self.recordings), translations=translations
        ).normalised()


class RouteContent(Struct, frozen=True, kw_only=True, tag_field="kind", tag="route"):
    title: str
    description: str = ""
    path: PathSummary | None = None
    language: str = "en"  # The main one: that of these texts, and of the stations' own.
    translations: dict[str, RouteTranslation] = {}  # By language tag.

    def normalised(self) -> "RouteContent":
        return RouteContent(
            title=one_line(self.title),
            description=paragraphs(self.description),
            path=self.path,
            language=self.language,
            translations={tag: self.translations[tag].normalised() for tag in sorted(self.translations)},
        )

    def check(self) -> None:
        check_languages([self.language])
        _check_words(self)

    def words(self) -> list[str]:
        return [self.title, self.description]

    def files(self) -> list[str]:
        return [self.path.sha256] if self.path else []


Content: TypeAlias = StationContent | RouteContent


def parts(content: Content) -> list[str]:
    """The names of the fields, with each translation as a field of its own: "translations/tr"."""
    return [*_own_fields(content), *(f"translations/{tag}" for tag in content.translations)]


def differing(content: Content, other: Content | None) -> list[str]:
    """The names of the parts that differ. None do if there is nothing to compare with."""
    if other is None:
        return []
    names = [f for f in _own_fields(content) if getattr(content, f) != getattr(other, f)]
    these, those = content.translations, other.translations
    if these != those:
        names += (
            f"translations/{tag}" for tag in sorted({*these, *those}) if these.get(tag) != those.get(tag)
        )
    return names


def fingerprint(station: StationContent) -> str:
    """SHA-256 over every field of normalised content. Files count by the hashes of their bytes."""
    place = (station.position, station.radius_m, station.rank)
    files = (station.photos, station.recordings)
    return sha256(
        json.encode((station.title, station.text, *place, *files, station.translations))
    ).hexdigest()


def check_languages(tags: Collection[str]) -> None:
    if len(tags) > limits.TRANSLATIONS:
        raise Problem("too_many_languages", limit=limits.TRANSLATIONS)
    for tag in tags:
        if len(tag) > _TAG_CHARACTERS or not _TAG.fullmatch(tag):
            raise Problem("language_invalid", value=tag[:_TAG_CHARACTERS])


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


def _own_fields(content: Content) -> tuple[str, ...]:
    """All but ``translations``, which is the last."""
    return (StationContent if isinstance(content, StationContent) else RouteContent).__struct_fields__[:-1]


def _tidied(recordings: tuple[Recording, ...]) -> tuple[Recording, ...]:
    return _once_each([Recording(each.sha256, paragraphs(each.transcript)) for each in recordings])


def _check_words(content: Content) -> None:
    if not content.title:
        raise Problem("title_missing")
    check_languages(content.translations)
    for each in (content, *content.translations.values()):
        if len(each.title) > limits.TITLE_CHARACTERS:
            raise Problem("title_too_long", limit=limits.TITLE_CHARACTERS)
        if max(map(len, each.words())) > limits.TEXT_CHARACTERS:
            raise Problem("text_too_long", limit=limits.TEXT_CHARACTERS)
