"""The public's pages. They work without a script."""

from functools import partial
from uuid import NAMESPACE_OID, uuid4, uuid5

from msgspec import json

from trailkeep.contributions import listing, news, participation, reading, voting, writing
from trailkeep.contributions.handlers.common import become_someone, choice_of, render_one
from trailkeep.contributions.handlers.form import read_edit, read_write
from trailkeep.web import rendering
from trailkeep.web.call import Answer
from trailkeep.web.paging import page_number
from trailkeep.web.rendering import Visit
from trailkeep_core.contributions import VoteWrite
from trailkeep_core.problems import Problem
from trailkeep_core.shapes import vertices
from trailkeep_core.translations import in_language

NEW, ONE = "/contributions/new", "/contributions/{contribution_id:str}"

page = partial(rendering.page, refusal="contributions/refusal.jinja")


@page("GET", "/map")
async def show_map(visit: Visit) -> Answer:
    choice, order = choice_of(visit), visit.query("sort") or "votes"
    board = await visit.read(listing.board, choice, order, page_number(visit))
    return await visit.render(
        "contributions/map.jinja", board=board, terms=board.terms, choice=choice, order=order
    )


@page("GET", "/news")
async def show_news(visit: Visit) -> Answer:
    found = await visit.services.database.read(lambda tx: news.page(tx, page_number(visit)))
    return await visit.render("contributions/news.jinja", news=found)


async def show_new(visit: Visit) -> Answer:
    read, name = visit.services.database.read, visit.typed.get("walk") or visit.query("walk") or ""
    # A refused form comes back with its input, even if contributions have closed or its walk has gone.
    terms = await read(participation.read if visit.is_form else participation.require_open)
    walk = await read(lambda tx: listing.find_walk(tx, name))
    if name and not walk and not visit.is_form:
        raise Problem("not_found")
    offered = {} if walk else await read(listing.walks_on_offer)
    return await visit.render(
        "contributions/new.jinja",
        terms=terms,
        walk=walk,
        walks=[(name, titles[visit.language]) for name, titles in offered.items()],
        title=walk and in_language(walk.content, visit.language).content.title,
        nonce=visit.typed.get("nonce") or uuid4(),
    )


@page("POST", NEW, again=show_new)
async def contribute(visit: Visit) -> Answer:
    write = await read_write(visit, None)
    await become_someone(visit)
    # Sending a form twice makes one contribution. Going back and typing another one makes a second.
    same = json.encode((visit.caller.session, visit.typed.get("nonce"), write)).decode()
    saved = await visit.write(writing.save, str(uuid5(NAMESPACE_OID, same)), write)
    return visit.redirect(f"/contributions/{saved.id}", done="contributed")


async def show_one(visit: Visit) -> Answer:
    return await render_one(visit, "contributions/one.jinja")


@page("GET", ONE + "/map.json")
async def chart(visit: Visit) -> Answer:
    """In the shape that the maps of walks read: one pin, and a line or outline as the path."""
    item = await visit.read(reading.get, visit.path("contribution_id"))
    points, title = vertices(item.geometry), {"text": item.title, "language": "", "direction": "auto"}
    pin = {"address": f"/contributions/{item.id}", "number": None, "title": title, "position": points[0]}
    return visit.json({"stations": [pin], "path": [points]}, headers={"cache-control": "no-store"})


@page("POST", ONE + "/vote", again=show_one)
async def vote(visit: Visit) -> Answer:
    contribution_id, form = visit.path("contribution_id"), await visit.form(VoteWrite)
    await visit.read(reading.get, contribution_id)
    await become_someone(visit)
    await visit.write(voting.vote, contribution_id, form.vote)
    return visit.redirect(f"/contributions/{contribution_id}", done="voted" if form.vote else "unvoted")


async def show_edit(visit: Visit) -> Answer:
    if not (await visit.read(reading.get, visit.path("contribution_id"))).mine:
        raise Problem("forbidden")
    return await render_one(visit, "contributions/edit.jinja")


@page("POST", ONE + "/edit", again=show_edit)
async def edit(visit: Visit) -> Answer:
    saved = await visit.write(writing.save, *await read_edit(visit, by_staff=False))
    return visit.redirect(f"/contributions/{saved.id}", done="saved")


@page("POST", ONE + "/deletion", again=show_one)
async def delete(visit: Visit) -> Answer:
    await visit.write(writing.delete, visit.path("contribution_id"))
    return visit.redirect("/map", done="deleted")


HANDLERS = [
    *(page("GET", NEW)(show_new), page("GET", ONE)(show_one), page("GET", ONE + "/edit")(show_edit)),
    *(show_map, show_news, contribute, chart, vote, edit, delete),
]
