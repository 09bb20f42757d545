"""The privacy notice takes its periods from the figures that the server really works by."""

from urllib.parse import urlsplit

from trailkeep.access.rules import LAPSE_SECONDS
from trailkeep.contributions.writing import REJECTED_SECONDS
from trailkeep.identity.rules import SESSION_SECONDS
from trailkeep.sharing import trash
from trailkeep.storage.transaction import DAY
from trailkeep.upkeep.daily import EMPTY_GUEST_SECONDS, SPENT_TOKEN_SECONDS
from trailkeep.upkeep.files import UNUSED_SECONDS
from trailkeep.web.call import COOKIE, Answer
from trailkeep.web.rendering import Visit, page

_DAYS = {
    "session": SESSION_SECONDS // DAY,
    "guest": EMPTY_GUEST_SECONDS // DAY,
    "trash": trash.KEPT_SECONDS // DAY,
    "lapse": LAPSE_SECONDS // DAY,
    "file": UNUSED_SECONDS // DAY,
    "token": SPENT_TOKEN_SECONDS // DAY,
    "rejected": REJECTED_SECONDS // DAY,
}


@page("GET", "/privacy")
async def show_privacy(visit: Visit) -> Answer:
    map_host = (urlsplit(visit.services.settings.tile_url).hostname or "").removeprefix("{s}.")
    return await visit.render("legal/privacy.jinja", cookie=COOKIE, days=_DAYS, map_host=map_host)


@page("GET", "/imprint")
async def show_imprint(visit: Visit) -> Answer:
    return await visit.render("legal/imprint.jinja")


HANDLERS = [show_privacy, show_imprint]
