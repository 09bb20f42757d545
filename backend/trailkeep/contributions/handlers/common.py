"""What the handlers share."""

from trailkeep.contributions import listing
from trailkeep.contributions.reading import Choice
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.web.call import Answer, Call
from trailkeep.web.rendering import Visit
from trailkeep_core.shapes import centre


def choice_of(call: Call) -> Choice:
    return Choice(call.query("category") or "", call.query("walk") or "")


async def become_someone(visit: Visit) -> None:
    """A page without a script cannot ask for a session first."""
    _, cookie = await visit.write(identity.start_session, visit.browser)
    if cookie != visit.caller.cookie:
        visit.set_session_cookie(cookie)
        visit.caller = Caller(cookie, visit.caller.address)


async def render_one(visit: Visit, template: str, **values: object) -> Answer:
    """A page about the contribution in its address."""
    found = await visit.read(listing.details, visit.path("contribution_id"))
    place = {"shape": type(found.item.geometry).__name__, "centre": centre(found.item.geometry)}
    return await visit.render(template, found=found, item=found.item, terms=found.terms, **place, **values)
