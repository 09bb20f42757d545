"""What a reader makes of a route file and a writer makes one from, whatever its format."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct

from trailkeep_core.geometry import Path, Position
from trailkeep_core.media import MediaKind

Omission: TypeAlias = Literal[
    "planned_routes",
    "route_shape",
    "missing_fixes",
    "areas",
    "times",
    "links",
    "pictures",
    "styles",
    "folders",
    "overlays",
    "placeless",
    "extensions",
    "path_point_names",
    "line_texts",
    "radii",
    "station_heights",
    "outer_rows",
    "other_files",
    "missing_files",
]
Format: TypeAlias = Literal["gpx", "kml", "geojson", "csv"]
Loss: TypeAlias = Literal[
    "photos", "recordings", "unplaced", "path", "description", "station_heights", "translations"
]
# Which coordinate stands further left in a table.
Order: TypeAlias = Literal["lat-lon", "lon-lat"]
# Is told the share of the file that has been read.
OnProgress: TypeAlias = Callable[[float], None]

# How Trailkeep knows its own files.
CREATOR = "Trailkeep"
GEOJSON_FORMAT = 1
# What a spreadsheet would run as a formula. Counting apostrophes in makes the guard against it reversible.
FORMULA = r"'*[=+\-@]"


class Attachment(Struct, frozen=True):
    """A photo with its caption, or a recording with its transcript."""

    kind: MediaKind
    file: str
    words: str = ""
    language: str | None = None  # Of a recording that belongs to a translation.
    captions: dict[str, str] = {}  # A photo's translated ones, by language.


class Wording(Struct, frozen=True):
    """The name and text of a point or a route in another language."""

    name: str = ""
    description: str = ""


class Point(Struct, frozen=True):
    name: str | None
    text: str
    position: Position | None
    radius_m: float | None = None
    height_m: float | None = None
    attachments: tuple[Attachment, ...] = ()
    translations: dict[str, Wording] = {}


class Reading(Struct, frozen=True):
    title: str | None
    description: str
    points: list[Point]
    path: Path
    left_out: dict[Omission, int] = {}
    unused_fields: list[str] = []  # Columns and properties that have content, but no place in a route.
    order: Order | None = None
    language: str | None = None
    translations: dict[str, Wording] = {}

    def renaming_helps(self) -> bool:
        """Names or texts are missing, and may be in a field that was not recognised."""
        has_words = any(each.name for each in self.points) and any(each.text for each in self.points)
        return bool(self.unused_fields and self.points) and not has_words
