from litestar.response.streaming import ASGIStreamingResponse

from trailkeep.accounts import exporting
from trailkeep.accounts.export_packing import Export
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import endpoint

_ZIP = "application/zip"


@endpoint("GET", "/api/me/export", {200: _ZIP})
async def export_everything(call: Call) -> Answer:
    """All that the server holds about the caller."""
    await call.write(exporting.admit)
    overview = await call.read(exporting.overview)
    return ASGIStreamingResponse(
        iterator=Export(call.services.database, call.services.files, call.caller).chunks(overview),
        media_type=_ZIP,
        headers=call.answer_headers | {"content-disposition": 'attachment; filename="trailkeep-export.zip"'},
    )


HANDLERS = [export_everything]
