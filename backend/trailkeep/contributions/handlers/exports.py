from collections.abc import AsyncIterator

from litestar.response.streaming import ASGIStreamingResponse

from trailkeep.contributions.exporting import Export
from trailkeep.contributions.handlers.common import choice_of
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import endpoint
from trailkeep_core.wire import Language

_GEOJSON, _CSV = "application/geo+json", "text/csv"
_TAKES = ["walk", "category", "lang"]


@endpoint("GET", "/api/contributions.geojson", {200: _GEOJSON}, takes=_TAKES)
async def export_geojson(call: Call) -> Answer:
    """All that are public, with their texts and counts."""
    export = _export(call)
    return _download(export.geojson(await export.ids()), _GEOJSON, "geojson")


@endpoint("GET", "/api/contributions.csv", {200: _CSV}, takes=_TAKES)
async def export_csv(call: Call) -> Answer:
    """The same as a table. In German it has semicolons and decimal commas."""
    export = _export(call)
    return _download(export.csv(await export.ids()), _CSV, "csv")


def _export(call: Call) -> Export:
    language: Language = "de" if call.query("lang") == "de" else "en"
    return Export(call.services.database, choice_of(call), call.public_origin, language)


def _download(pieces: AsyncIterator[bytes], media_type: str, ending: str) -> Answer:
    headers = {"content-disposition": f'attachment; filename="contributions.{ending}"'}
    return ASGIStreamingResponse(iterator=pieces, media_type=media_type, headers=headers)


HANDLERS = [export_geojson, export_csv]
