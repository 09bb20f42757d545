"""The stated limits. The device and the server refuse at the same figures."""

from trailkeep_core.problems import Code, Problem

MB = 1_000_000

PHOTO_BYTES = 50 * MB
PHOTO_PIXELS = 100_000_000
PHOTO_EDGE = 2048
RECORDING_BYTES = 200 * MB
ROUTE_FILE_BYTES = 50 * MB
ARCHIVE_ENTRIES = 10_000
# Photos and sound hardly compress, so an archive that grows more than this is a trap.
ARCHIVE_GROWTH = 4

PATH_POINTS = 500_000
STATIONS = 2_000
FILES_PER_STATION = 200  # In all languages together.
TRANSLATIONS = 12  # Besides the main language.
SET_ASIDE = 10
TEXT_CHARACTERS = 100_000
TITLE_CHARACTERS = 200
NAME_CHARACTERS = 40
RADIUS_METRES = (5, 1_000)


def check_size(size: int, limit: int, code: Code) -> None:
    if size > limit:
        raise Problem(code, limit_mb=limit // MB)
