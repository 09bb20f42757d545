"""Route files that a person picks, to preview and import. The readers are not needed to start the app."""

from io import BytesIO

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import limits, ranks
from trailkeep_core.content import Photo, RouteContent, RouteTranslation, Sha256, StationContent, one_line
from trailkeep_core.formats.reading import Omission, Order, Point, Wording
from trailkeep_core.geometry import PathSummary
from trailkeep_core.media import check_picked
from trailkeep_core.problems import Problem
from trailkeep_device.amending import amend
from trailkeep_device.device import Device
from trailkeep_device.drafts import put_draft
from trailkeep_device.paths import stage_path
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.views import shown_stations

# Of the time that a preview takes. Measuring and packing the path is the rest.
_READING_SHARE = 0.8


class Preview(Struct, frozen=True):
    """A route file as it would be imported. Its path is staged, and kept only once something uses it."""

    title: str
    description: str
    points: list[Point]
    path: PathSummary | None
    path_bytes: int
    segments: int
    left_out: dict[Omission, int]
    unused_fields: list[str]
    renaming_helps: bool
    order: Order | None  # A table's, if the other could be meant.
    language: str | None
    translations: dict[str, Wording]


class Packing(Struct, frozen=True):
    """The ZIP that a route file came out of."""

    bytes: int
    sizes: dict[str, int]  # Of its files, unpacked, by their paths from the route file.


class ArchiveRules(Struct, frozen=True):
    manifest: str
    entries: int


async def archive_rules(device: Device) -> ArchiveRules:
    from trailkeep_core.formats.bundle import MANIFEST

    return ArchiveRules(MANIFEST, limits.ARCHIVE_ENTRIES)


async def check_route_file(device: Device, size: int, head: list[int], unpacked: bool = False) -> None:
    """Asked before the file is read, so that neither media nor an oversized file reach memory."""
    if _is_media(bytes(head)):
        raise Problem("media_needs_route")
    limits.check_size(
        size, limits.ROUTE_FILE_BYTES, "archive_too_large" if unpacked else "route_file_too_large"
    )


async def preview_route_file(
    device: Device, name: str, sha256: str, order: Order | None = None, packing: Packing | None = None
) -> Preview:
    from trailkeep_core.formats.bundle import with_files
    from trailkeep_core.formats.recognising import read_route

    data = await device.storage.read_file(sha256)
    if data is None:
        raise Problem("not_found")
    reading = read_route(
        BytesIO(data), order, lambda share: device.host.report_reading(share * _READING_SHARE)
    )
    device.host.report_reading(_READING_SHARE)
    reading = with_files(reading, packing.sizes if packing else {}, packing.bytes if packing else 0)
    for number, point in enumerate(reading.points, 1):
        _station(point, number, "i", {})
    staged = stage_path(device.storage, reading.path)
    heights = sum(point.height_m is not None for point in reading.points)
    return Preview(
        title=reading.title or one_line(name.rpartition(".")[0] or name),
        description=reading.description,
        points=reading.points,
        path=staged.path,
        path_bytes=sum(staged.files.values()),
        segments=len(reading.path),
        left_out=reading.left_out | ({"station_heights": heights} if heights else {}),
        unused_fields=reading.unused_fields,
        renaming_helps=reading.renaming_helps(),
        order=reading.order,
        language=reading.language,
        translations=reading.translations,
    )


async def keep_imported_file(device: Device, sha256: Sha256, size: int) -> None:
    """One at a time and ahead of the draft, so that memory does not grow with the ZIP."""
    await device.records.run(Transaction.put, FILES, sha256, size)
    if failure := device.records.failure:
        raise Problem.of(failure)


async def import_preview(
    device: Device, preview: Preview, files: dict[str, Sha256] | None = None, language: str = "en"
) -> str:
    """``files`` gives the kept file for each attachment. The person has agreed to do without the others.

    ``language`` is for a file that names none.
    """
    content = RouteContent(
        title=preview.title,
        description=preview.description,
        path=preview.path,
        language=preview.language or language,
        translations={
            tag: RouteTranslation(title=each.name, description=each.description)
            for tag, each in preview.translations.items()
        },
    ).normalised()
    content.check()
    route_id, stations = device.host.new_id(), _stations(device, preview.points, files or {})

    async def keep(tx: Transaction) -> None:
        # Another window may have swept them away while nothing referred to them.
        if set((files or {}).values()) - (await tx.all(FILES)).keys():
            raise Problem("import_interrupted")
        if preview.path:
            await tx.put(FILES, preview.path.sha256, preview.path_bytes)
        await put_draft(tx, route_id, content, stations, device.host.now())

    await device.records.run(keep)
    return route_id


async def new_points(device: Device, route_id: str, points: list[Point]) -> list[Point]:
    """Those that the route lacks, so that the file which it came from adds nothing twice."""
    shown = [s.content for s in await device.records.run(shown_stations, route_id) if not s.removing]
    known = {(s.title, s.position) for s in shown} | {("", s.position) for s in shown if s.position}
    stations = (_station(point, 0, "i", {}) for point in points)
    return [
        point
        for point, station in zip(points, stations, strict=True)
        if (station.title if point.name else "", station.position) not in known
    ]


async def add_points(device: Device, route_id: str, points: list[Point]) -> int:
    """As stations after the route's own."""

    async def compose(tx: Transaction) -> dict[str, StationContent]:
        shown = await shown_stations(tx, route_id)
        if len(shown) + len(points) > limits.STATIONS:
            raise Problem("too_many_stations", limit=limits.STATIONS)
        return _stations(device, points, {}, len(shown), shown[-1].content.rank if shown else None)

    return await amend(device, route_id, (), compose)


def _stations(
    device: Device, points: list[Point], files: dict[str, str], before: int = 0, rank: str | None = None
) -> dict[str, StationContent]:
    stations = {}
    for number, point in enumerate(points, before + 1):
        station_id = device.host.new_id()
        rank = ranks.between(rank, None, station_id)
        stations[station_id] = _station(point, number, rank, files)
    return stations


def _is_media(head: bytes) -> bool:
    try:
        check_picked(None, 0, head)
    except Problem:
        return False
    return True


def _station(point: Point, number: int, rank: str, files: dict[str, str]) -> StationContent:
    from trailkeep_core.formats.contents import recordings_of, translations_of

    title, text = point.name or f"Station {number}", point.text
    if len(title) > limits.TITLE_CHARACTERS:  # The whole name moves into the text.
        title, text = title[: limits.TITLE_CHARACTERS - 1] + "…", f"{title}\n\n{text}"
    kept = [each for each in point.attachments if each.file in files]
    station = StationContent(
        title=title,
        rank=rank,
        text=text,
        position=point.position,
        photos=tuple(Photo(files[each.file], each.words) for each in kept if each.kind == "photo"),
        recordings=recordings_of(point, files, None),
        translations=translations_of(point, files),
    )
    station = (replace(station, radius_m=point.radius_m) if point.radius_m else station).normalised()
    try:
        station.check()
    except Problem as problem:
        problem.details.facts["station"] = title
        raise
    return station


COMMANDS = (
    archive_rules,
    check_route_file,
    preview_route_file,
    keep_imported_file,
    import_preview,
    new_points,
    add_points,
)
