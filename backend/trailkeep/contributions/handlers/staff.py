"""The moderators' pages."""

from datetime import UTC, datetime
from functools import partial
from typing import Literal, TypeVar, get_args
from uuid import uuid4

from msgspec import Struct

from trailkeep.access.staff import require_staff
from trailkeep.contributions import listing, moderating, news, participation, writing
from trailkeep.contributions.handlers.common import render_one
from trailkeep.contributions.handlers.form import read_edit
from trailkeep.web import rendering
from trailkeep.web.call import Answer
from trailkeep.web.paging import page_number
from trailkeep.web.rendering import Visit
from trailkeep_core.contributions import Category, NewsWrite, ResponseWrite, Review, ReviewWrite, Status
from trailkeep_core.wire import Colour

T = TypeVar("T")
QUEUE, NEWS, CATEGORIES = "/moderation/contributions", "/moderation/news", "/moderation/categories"
ONE = QUEUE + "/{contribution_id:str}"
_REVIEWS: dict[str, Review] = {each: each for each in get_args(Review)}

page = partial(rendering.page, refusal="moderation/refusal.jinja")


# Unlike the API's bodies, these let a form bring further fields along.
class _Review(Struct):
    review: Literal["approved", "rejected"]
    revision: int
    reason: str = ""


class _Response(Struct):
    status: Status
    reply: str = ""


class _News(Struct):
    title: str = ""
    text: str = ""


class _Category(Struct):
    colour: Colour
    en: str = ""
    de: str = ""


class _Closing(Struct):
    last_day: str = ""


async def _form(visit: Visit, kind: type[T]) -> T:
    """Read first, so that a moderator whose session has ended is shown what they typed."""
    try:
        return await visit.form(kind)
    finally:
        await visit.read(require_staff)


# Contributions


async def show_queue(visit: Visit) -> Answer:
    review = _REVIEWS.get(visit.query("review") or "", "pending")
    found = await visit.read(listing.queue, review, page_number(visit))
    terms = await visit.services.database.read(participation.read)
    last_day = terms.closes_at and datetime.fromtimestamp(terms.closes_at - 1, UTC).date()
    return await visit.render(
        "contributions/staff/queue.jinja", found=found, review=review, terms=terms, last_day=last_day or ""
    )


@page("POST", "/moderation/closing", again=show_queue)
async def set_last_day(visit: Visit) -> Answer:
    await visit.write(participation.set_last_day, (await _form(visit, _Closing)).last_day)
    return visit.redirect(QUEUE, done="saved")


async def show_one(visit: Visit) -> Answer:
    await visit.read(require_staff)
    return await render_one(visit, "contributions/staff/one.jinja", statuses=get_args(Status))


@page("POST", ONE + "/review", again=show_one)
async def review(visit: Visit) -> Answer:
    form = await _form(visit, _Review)
    write = ReviewWrite(form.review, form.revision, form.reason)
    await visit.write(moderating.review, visit.path("contribution_id"), write, visit.mail_origin)
    if waiting := (await visit.read(listing.queue, "pending", 1)).rows:
        return visit.redirect(f"{QUEUE}/{waiting[0].id}", done=f"contribution_{form.review}.next")
    return visit.redirect(QUEUE, done=f"contribution_{form.review}")


@page("POST", ONE + "/response", again=show_one)
async def respond(visit: Visit) -> Answer:
    form = await _form(visit, _Response)
    item = await visit.write(
        moderating.respond, visit.path("contribution_id"), ResponseWrite(form.status, form.reply)
    )
    return visit.redirect(f"{QUEUE}/{item.id}", done="saved")


@page("POST", ONE + "/correction", again=show_one)
async def correct(visit: Visit) -> Answer:
    item = await visit.write(moderating.correct, *await read_edit(visit, by_staff=True))
    return visit.redirect(f"{QUEUE}/{item.id}", done="saved")


@page("POST", ONE + "/deletion", again=show_one)
async def delete(visit: Visit) -> Answer:
    await visit.read(require_staff)
    await visit.write(writing.delete, visit.path("contribution_id"))
    return visit.redirect(QUEUE, done="deleted")


# News


async def show_news(visit: Visit) -> Answer:
    await visit.read(require_staff)
    found = await visit.services.database.read(lambda tx: news.page(tx, page_number(visit)))
    return await visit.render("contributions/staff/news.jinja", news=found, fresh=uuid4())


@page("POST", NEWS + "/{news_id:str}", again=show_news)
async def put_news(visit: Visit) -> Answer:
    form = await _form(visit, _News)
    await visit.write(news.put, visit.path("news_id"), NewsWrite(form.title, form.text))
    return visit.redirect(NEWS, done="saved")


@page("POST", NEWS + "/{news_id:str}/deletion", again=show_news)
async def remove_news(visit: Visit) -> Answer:
    await visit.write(news.remove, visit.path("news_id"))
    return visit.redirect(NEWS, done="deleted")


# Categories


async def show_categories(visit: Visit) -> Answer:
    await visit.read(require_staff)
    terms = await visit.services.database.read(participation.read)
    return await visit.render(
        "contributions/staff/categories.jinja", terms=terms, colours=get_args(Colour), fresh=uuid4().hex[:8]
    )


@page("POST", CATEGORIES + "/{name:str}", again=show_categories)
async def put_category(visit: Visit) -> Answer:
    """Saving a retired one puts it on offer again."""
    form = await _form(visit, _Category)
    await visit.write(participation.put_category, Category(visit.path("name"), form.en, form.de, form.colour))
    return visit.redirect(CATEGORIES, done="saved")


@page("POST", CATEGORIES + "/{name:str}/deletion", again=show_categories)
async def remove_category(visit: Visit) -> Answer:
    is_gone = await visit.write(participation.remove_category, visit.path("name"))
    return visit.redirect(CATEGORIES, done="deleted" if is_gone else "category_retired")


_SHOWN = {QUEUE: show_queue, ONE: show_one, NEWS: show_news, CATEGORIES: show_categories}
HANDLERS = [
    *(page("GET", path)(view) for path, view in _SHOWN.items()),
    *(set_last_day, review, respond, correct, delete, put_news, remove_news, put_category, remove_category),
]
