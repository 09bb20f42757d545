from functools import partial

from msgspec import Struct

from trailkeep.moderation import queue, review
from trailkeep.publishing import deciding
from trailkeep.walks.handlers.walk import guide_for_review
from trailkeep.walks.languages import own_name
from trailkeep.walks.telling import Telling
from trailkeep.web import rendering
from trailkeep.web.call import Answer
from trailkeep.web.paging import page_number
from trailkeep.web.rendering import Visit

page = partial(rendering.page, refusal="moderation/refusal.jinja")
QUEUE = "/moderation"
EDITION = QUEUE + "/editions/{edition_id:str}"
ERASURE = EDITION + "/files/{sha256:str}/erasure"


class _Reason(Struct):
    reason: str = ""


class _Heir(Struct):
    email: str = ""


@page("GET", QUEUE)
async def show_queue(visit: Visit) -> Answer:
    search = visit.query("q") or ""
    found = await visit.read(queue.get, search, page_number(visit))
    return await visit.render("moderation/queue.jinja", queue=found, search=search)


async def show_edition(visit: Visit) -> Answer:
    found = await visit.read(review.get, _edition(visit))
    guide = await guide_for_review(visit, found.walk)
    telling = Telling(guide, guide.languages[0], visit, visit.services.files)
    return await visit.render(
        "moderation/edition.jinja", review=found, telling=telling, language_name=own_name
    )


async def show_erasure(visit: Visit) -> Answer:
    sha256 = visit.path("sha256")
    kind = await visit.read(review.kind_of_file, _edition(visit), sha256)
    return await visit.render(
        "moderation/erasure.jinja", edition_id=_edition(visit), sha256=sha256, kind=kind
    )


@page("POST", EDITION + "/approval")
async def approve(visit: Visit) -> Answer:
    await visit.write(deciding.approve, _edition(visit), visit.mail_origin)
    return _back(visit, "approved")


@page("POST", EDITION + "/return", again=show_edition)
async def send_back(visit: Visit) -> Answer:
    await visit.write(
        deciding.send_back, _edition(visit), (await visit.form(_Reason)).reason, visit.mail_origin
    )
    return visit.redirect(QUEUE, done="returned")


@page("POST", EDITION + "/withdrawal", again=show_edition)
async def withdraw(visit: Visit) -> Answer:
    await visit.write(
        deciding.withdraw, _edition(visit), (await visit.form(_Reason)).reason, visit.mail_origin
    )
    return _back(visit, "walk_withdrawn")


@page("POST", EDITION + "/owner", again=show_edition)
async def give_new_owner(visit: Visit) -> Answer:
    await visit.write(deciding.give_new_owner, _edition(visit), (await visit.form(_Heir)).email)
    return _back(visit, "reassigned")


@page("POST", ERASURE, again=show_erasure)
async def erase_file(visit: Visit) -> Answer:
    reason = (await visit.form(_Reason)).reason
    await visit.write(deciding.erase_file, _edition(visit), visit.path("sha256"), reason, visit.mail_origin)
    return _back(visit, "file_erased")


def _edition(visit: Visit) -> str:
    return visit.path("edition_id")


def _back(visit: Visit, done: str) -> Answer:
    return visit.redirect(f"{QUEUE}/editions/{_edition(visit)}", done=done)


HANDLERS = [
    *(show_queue, page("GET", EDITION)(show_edition), page("GET", ERASURE)(show_erasure)),
    *(approve, send_back, withdraw, give_new_owner, erase_file),
]
