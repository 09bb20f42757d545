"""Between what is stored of routes and stations, and what route files hold of them."""

from collections.abc import Mapping

from trailkeep_core.content import (
    Recording,
    RouteContent,
    StationContent,
    StationTranslation,
    check_languages,
)
from trailkeep_core.formats.reading import Attachment, Point, Reading, Wording
from trailkeep_core.geometry import Path


def as_reading(route: RouteContent, points: list[Point], path: Path) -> Reading:
    translations = {tag: Wording(each.title, each.description) for tag, each in route.translations.items()}
    return Reading(
        route.title or None,
        route.description,
        points,
        path,
        language=route.language,
        translations=translations,
    )


def as_point(station: StationContent) -> Point:
    others = station.translations.items()
    attachments = []
    for photo in station.photos:
        captions = {tag: each.captions[photo.sha256] for tag, each in others if photo.sha256 in each.captions}
        attachments.append(Attachment("photo", photo.sha256, photo.caption, captions=captions))
    for tag, sounds in ((None, station.recordings), *((tag, each.recordings) for tag, each in others)):
        attachments += (Attachment("recording", each.sha256, each.transcript, tag) for each in sounds)
    words = {tag: Wording(each.title, each.text) for tag, each in others}
    return Point(
        station.title or None,
        station.text,
        station.position,
        station.radius_m,
        None,
        tuple(attachments),
        words,
    )


def recordings_of(point: Point, files: Mapping[str, str], language: str | None) -> tuple[Recording, ...]:
    """``files`` gives the hash of each attachment that is at hand."""
    return tuple(
        Recording(files[each.file], each.words)
        for each in point.attachments
        if each.kind == "recording" and each.language == language and each.file in files
    )


def translations_of(point: Point, files: Mapping[str, str]) -> dict[str, StationTranslation]:
    tags = set(point.translations)
    for each in point.attachments:
        tags.update(each.captions, () if each.language is None else [each.language])
    check_languages(tags)
    return {
        tag: StationTranslation(
            title=point.translations.get(tag, Wording()).name,
            text=point.translations.get(tag, Wording()).description,
            captions={files[a.file]: a.captions.get(tag, "") for a in point.attachments if a.file in files},
            recordings=recordings_of(point, files, tag),
        )
        for tag in tags
    }
