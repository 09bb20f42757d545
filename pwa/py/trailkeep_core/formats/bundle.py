"""The layout of a route's ZIP. The page packs and unpacks it, so that its media never enter Python."""

import re
from collections import Counter
from collections.abc import Mapping
from unicodedata import normalize

from msgspec.structs import replace

from trailkeep_core import limits
from trailkeep_core.formats.reading import Attachment, Reading, Wording
from trailkeep_core.media import MediaKind, check_picked
from trailkeep_core.problems import Problem

MANIFEST = "route.geojson"
SUMMARY = "route.txt"

# Where a media type's second half is not the usual ending.
_ENDINGS = {"jpeg": "jpg", "mp4": "m4a", "mpeg": "mp3"}


def file_name(title: str | None) -> str:
    """What every system takes as one part of a path."""
    return " ".join(re.sub(r"[^\w\-]", " ", normalize("NFC", title or "")).split())[:60].strip()


def laid_out(reading: Reading, heads: Mapping[str, bytes]) -> tuple[Reading, dict[str, str]]:
    """Gives each attachment its path, and says which file belongs at each.

    ``heads`` has the first bytes of the files that are at hand. The others keep their place and words, so
    that the ZIP shows what it lacks.
    """
    points, sources = [], {}
    for number, point in enumerate(reading.points, 1):
        folder = f"{number:0{max(2, len(str(len(reading.points))))}} {file_name(point.name)}".strip()
        counts, attachments = Counter[str](), []
        for each in point.attachments:
            stem = f"{each.kind}-{file_name(each.language)}" if each.language else each.kind
            counts[stem] += 1
            path = f"{folder}/{stem}-{counts[stem]}"
            if each.file in heads:
                path += ending(each.kind, heads[each.file])
                sources[path] = each.file
            else:
                path += " (missing)"
            attachments.append(replace(each, file=path))
        points.append(replace(point, attachments=tuple(attachments)))
    if len(sources) + 2 > limits.ARCHIVE_ENTRIES:  # It would not import again.
        raise Problem("too_many_entries", limit=limits.ARCHIVE_ENTRIES)
    return replace(reading, points=points), sources


def summary(reading: Reading) -> str:
    """All of the route's words, for a person who unpacks it."""
    parts = [_underlined(reading.title or "", "="), reading.description, *_in_others(reading.translations)]
    for number, point in enumerate(reading.points, 1):
        place = point.position and f"{point.position[1]}, {point.position[0]}"
        parts += [_underlined(f"{number}. {point.name or ''}", "-"), place or "", point.text]
        parts += _in_others(point.translations)
        for each in point.attachments:
            captions = (f"({tag}) {caption}" for tag, caption in each.captions.items())
            parts.append("\n".join(filter(None, (f"[{each.file}]", each.words, *captions))))
    return "\n\n".join(filter(None, parts)) + "\n"


def with_files(reading: Reading, sizes: Mapping[str, int], packed_bytes: int) -> Reading:
    """Keeps the attachments whose files are there. ``sizes`` are those that the archive states, by path."""
    points, wanted, missing = [], dict[str, Attachment](), 0
    for point in reading.points:
        present = tuple(each for each in point.attachments if each.file in sizes)
        missing += len(point.attachments) - len(present)
        wanted |= {each.file: each for each in present}
        points.append(replace(point, attachments=present))
    for path, each in wanted.items():
        if each.kind == "photo":
            limits.check_size(sizes[path], limits.PHOTO_BYTES, "photo_too_large")
        else:
            limits.check_size(sizes[path], limits.RECORDING_BYTES, "recording_too_large")
    most = limits.ROUTE_FILE_BYTES + limits.ARCHIVE_GROWTH * packed_bytes
    limits.check_size(sum(sizes[path] for path in wanted), most, "archive_too_large")
    return replace(
        reading, points=points, left_out=reading.left_out | ({"missing_files": missing} if missing else {})
    )


def ending(kind: MediaKind, head: bytes) -> str:
    try:
        subtype = check_picked(kind, 0, head).media_type.partition("/")[2]
    except Problem:  # Another client sent something that only the server could read.
        return ""
    return "." + _ENDINGS.get(subtype, subtype)


def _in_others(translations: dict[str, Wording]) -> list[str]:
    return [
        f"({tag}) {each.name}\n{each.description}".strip()
        for tag, each in translations.items()
        if each != Wording()
    ]


def _underlined(heading: str, mark: str) -> str:
    return f"{heading}\n{mark * len(heading)}"
