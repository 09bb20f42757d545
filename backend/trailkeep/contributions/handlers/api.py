import asyncio
import gzip
from hashlib import sha256

from trailkeep.access.staff import require_staff
from trailkeep.contributions import intake, moderating, news, participation, photos, reading, voting, writing
from trailkeep.contributions.handlers.common import choice_of
from trailkeep.identity import rules as identity
from trailkeep.media import forms
from trailkeep.web.call import Answer, Call
from trailkeep.web.downloads import is_known, send_file, takes_gzip
from trailkeep.web.endpoint import endpoint
from trailkeep_core import limits
from trailkeep_core.contributions import (
    Contribution,
    ContributionWrite,
    Mark,
    News,
    NewsWrite,
    Own,
    Participation,
    ResponseWrite,
    ReviewWrite,
    VoteWrite,
)
from trailkeep_core.problems import Problem

ONE = "/api/contributions/{contribution_id:str}"
NEWS = "/api/news/{news_id:str}"


@endpoint("GET", "/api/participation", {200: Participation})
async def get_participation(call: Call) -> Answer:
    """Whether the public can contribute and vote, and the categories."""
    return call.json(await call.services.database.read(participation.read))


@endpoint(
    "GET",
    "/api/contributions",
    {200: list[Mark], 304: None},
    takes=["walk", "category", "If-None-Match"],
    gives=["ETag"],
)
async def list_marks(call: Call) -> Answer:
    """All that are public, for a map. It is the same for everyone."""
    choice = choice_of(call)
    body = await call.services.database.read(lambda tx: reading.marks(tx, choice))
    etag = f'W/"{sha256(body).hexdigest()[:32]}"'
    # A cache has to ask before each use, because a contribution can be taken down.
    headers = {"etag": etag, "cache-control": "no-cache", "vary": "accept-encoding"}
    if is_known(call, etag):
        return call.empty(304, headers)
    if takes_gzip(call):
        body, headers["content-encoding"] = await asyncio.to_thread(gzip.compress, body, 3), "gzip"
    return call.send(body, "application/json", headers=headers)


@endpoint("GET", "/api/me/contributions", {200: Own})
async def get_own(call: Call) -> Answer:
    """The caller's contributions and votes. Makes no guest."""
    return call.json(await call.read(reading.own))


@endpoint("GET", ONE, {200: Contribution})
async def get_contribution(call: Call) -> Answer:
    """One that is not public is there only for its author and staff."""
    return call.json(await call.read(reading.get, call.path("contribution_id")))


@endpoint("PUT", ONE, {200: Contribution}, body=ContributionWrite)
async def save_contribution(call: Call) -> Answer:
    """Makes or changes one of the caller's. Anything new but the category waits for review."""
    contribution_id = call.path("contribution_id")
    await call.read(identity.require)
    return call.json(await call.write(writing.save, contribution_id, await _checked_write(call)))


@endpoint("DELETE", ONE, {204: None})
async def delete_contribution(call: Call) -> Answer:
    """With its photo and votes. For its author and staff."""
    await call.write(writing.delete, call.path("contribution_id"))
    return call.empty()


@endpoint("PUT", ONE + "/vote", {200: Contribution}, body=VoteWrite)
async def set_vote(call: Call) -> Answer:
    """Sets the caller's one vote: 1 for like, -1 for dislike, 0 for none."""
    write = await call.body(VoteWrite)
    return call.json(await call.write(voting.vote, call.path("contribution_id"), write.vote))


@endpoint("PUT", "/api/contribution_photos/{sha256:str}", {204: None}, body="application/octet-stream")
async def upload_photo(call: Call) -> Answer:
    """Keeps a photo for a day, for a contribution of the caller's to name."""
    length = call.number("Content-Length", call.header("content-length")) or 0
    limits.check_size(length, limits.PHOTO_BYTES, "photo_too_large")
    await intake.take(
        call.services.database, call.services.files, call.caller, call.chunks(), call.path("sha256")
    )
    return call.empty()


@endpoint(
    "GET",
    ONE + "/photos/{sha256:str}",
    {200: "image/jpeg", 206: "image/jpeg", 304: None},
    takes=["size", "Range", "If-Range", "If-None-Match"],
    gives=["ETag"],
)
async def get_photo(call: Call) -> Answer:
    """An upright JPEG without metadata, for whoever can see the contribution."""
    photo = await call.read(photos.get, call.path("contribution_id"), call.path("sha256"))
    files, size = call.services.files, call.query("size")
    path, length = files.original(photo.id, photo.sha256), photo.length
    if size == "small":
        path, length = await forms.obtain(files, photo.id, photo.sha256, forms.form_for("photo", small=True))
    elif size is not None:
        raise Problem("malformed_request", reason="size can only be small")
    return send_file(call, path, length, "image/jpeg", etag=f'"{path.name}"')


@endpoint("PUT", ONE + "/correction", {200: Contribution}, body=ContributionWrite)
async def correct_contribution(call: Call) -> Answer:
    """Changes it and marks it as changed. Its review and votes stay. Staff only."""
    await call.read(require_staff)
    write = await _checked_write(call)
    return call.json(await call.write(moderating.correct, call.path("contribution_id"), write))


@endpoint("PUT", ONE + "/review", {200: Contribution}, body=ReviewWrite)
async def review_contribution(call: Call) -> Answer:
    """Approves or rejects the revision that is named, and no other. Staff only."""
    write = await call.body(ReviewWrite)
    return call.json(
        await call.write(moderating.review, call.path("contribution_id"), write, call.mail_origin)
    )


@endpoint("PUT", ONE + "/response", {200: Contribution}, body=ResponseWrite)
async def respond_to_contribution(call: Call) -> Answer:
    """Sets the public reply and the status. Staff only."""
    write = await call.body(ResponseWrite)
    return call.json(await call.write(moderating.respond, call.path("contribution_id"), write))


@endpoint("GET", "/api/news", {200: list[News]}, takes=["page"])
async def list_news(call: Call) -> Answer:
    """Newest first, 50 to a page."""
    number = call.number("page", call.query("page")) or 1
    found = await call.services.database.read(lambda tx: news.page(tx, number))
    return call.json(found.rows if found.number == number else [])


@endpoint("PUT", NEWS, {204: None}, body=NewsWrite)
async def put_news(call: Call) -> Answer:
    """Posts or edits news. Staff only."""
    await call.write(news.put, call.path("news_id"), await call.body(NewsWrite))
    return call.empty()


@endpoint("DELETE", NEWS, {204: None})
async def remove_news(call: Call) -> Answer:
    """Staff only."""
    await call.write(news.remove, call.path("news_id"))
    return call.empty()


async def _checked_write(call: Call) -> ContributionWrite:
    """Looking for crossings in a large area takes some milliseconds, so it happens off the event loop."""
    return await asyncio.to_thread((await call.body(ContributionWrite)).checked)


HANDLERS = [
    *(get_participation, list_marks, get_own, get_contribution, save_contribution, delete_contribution),
    *(set_vote, upload_photo, get_photo, correct_contribution, review_contribution, respond_to_contribution),
    *(list_news, put_news, remove_news),
]
