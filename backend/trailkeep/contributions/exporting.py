"""The public contributions as GeoJSON and CSV. They are read in pieces, each as it stands at that moment."""

import csv
import re
from collections.abc import AsyncIterator, Iterable
from datetime import UTC, datetime
from functools import partial
from io import StringIO

from msgspec import Struct, json
from msgspec.structs import asdict, astuple

from trailkeep.contributions import participation, reading, sql
from trailkeep.contributions.reading import Choice
from trailkeep.storage.database import Database
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep_core.formats.reading import FORMULA
from trailkeep_core.shapes import Polygon, Shape, centre, vertices
from trailkeep_core.wire import Language

BATCH = 1_000
# A spreadsheet that expects the other delimiter starts cells inside a text. A list's dash is harmless.
_INNER_FORMULA = re.compile(r"(?<=[,;\t\n])(?==|[+\-@][^,;\t\n]*[(|])")


class _Properties(Struct, frozen=True, kw_only=True):
    title: str
    description: str
    category: str
    author: str
    status: str
    reply: str
    account_likes: int
    account_dislikes: int
    guest_likes: int
    guest_dislikes: int
    edited_by_moderator: bool
    created: str
    walk: str | None
    photo: str | None
    url: str


class _Feature(Struct, frozen=True, tag="Feature"):
    id: str
    geometry: Shape
    properties: _Properties


class Export(Struct, frozen=True):
    database: Database
    choice: Choice
    origin: str
    language: Language  # Of the categories and walks, and of the spreadsheet that opens the CSV.

    async def ids(self) -> list[str]:
        """Comes first, while a refusal can still be sent."""
        return await self.database.read(lambda tx: tx.values(sql.PUBLIC_IDS, **self.choice.parameters(tx)))

    async def geojson(self, ids: list[str]) -> AsyncIterator[bytes]:
        yield b'{"type":"FeatureCollection","features":[\n'
        divider = b""
        for start in range(0, len(ids), BATCH):
            if piece := await self.database.read(partial(self._lines, ids[start : start + BATCH])):
                yield divider + piece
                divider = b",\n"
        yield b"\n]}\n"

    async def csv(self, ids: list[str]) -> AsyncIterator[bytes]:
        """Without the byte order mark, Excel garbles umlauts."""
        headings = ("id", "latitude", "longitude", *_Properties.__struct_fields__, "wkt")
        yield "\ufeff".encode() + self._table([headings])
        for start in range(0, len(ids), BATCH):
            yield await self.database.read(partial(self._rows, ids[start : start + BATCH]))

    def _lines(self, ids: list[str], tx: Transaction) -> bytes:
        return b",\n".join(map(json.encode, self._features(tx, ids)))

    def _rows(self, ids: list[str], tx: Transaction) -> bytes:
        mark = "," if self.language == "de" else "."
        return self._table(
            (
                feature.id,
                *(f"{degrees:.7f}".replace(".", mark) for degrees in reversed(centre(feature.geometry))),
                *map(_as_text, astuple(feature.properties)),
                _wkt(feature.geometry),
            )
            for feature in self._features(tx, ids)
        )

    def _table(self, rows: Iterable[Iterable[object]]) -> bytes:
        table = StringIO()
        csv.writer(table, delimiter=";" if self.language == "de" else ",").writerows(rows)
        return table.getvalue().encode()

    def _features(self, tx: Transaction, ids: list[str]) -> list[_Feature]:
        names = {each.id: getattr(each, self.language) for each in participation.read(tx).categories}
        rows = tx.rows(sql.PUBLIC_AMONG, ids=packed(ids), **self.choice.parameters(tx))
        return [
            _Feature(
                each.id,
                each.geometry,
                _Properties(
                    title=each.title,
                    description=each.description,
                    category=names[each.category],
                    author=each.name,
                    status=each.status,
                    reply=each.reply,
                    **asdict(each.votes),
                    edited_by_moderator=each.corrected,
                    created=f"{datetime.fromtimestamp(each.created_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
                    walk=(each.walk_titles or {}).get(self.language),
                    photo=each.photo and f"{self.origin}/api/contributions/{each.id}/photos/{each.photo}",
                    url=f"{self.origin}/contributions/{each.id}",
                ),
            )
            for each in reading.shown(tx, None, rows)
        ]


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return _INNER_FORMULA.sub("'", f"'{cell}" if re.match(FORMULA, cell) else cell)


def _wkt(shape: Shape) -> str:
    points = ", ".join(f"{lon:.7f} {lat:.7f}" for lon, lat in vertices(shape))
    return (
        f"POLYGON (({points}))"
        if isinstance(shape, Polygon)
        else f"{type(shape).__name__.upper()} ({points})"
    )
