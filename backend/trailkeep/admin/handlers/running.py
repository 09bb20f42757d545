"""Invitation codes, settings and the log."""

from datetime import UTC, datetime
from functools import partial

from msgspec import Struct

from trailkeep.admin import codes, log, organisations, policies
from trailkeep.admin.handlers.common import ask, page, went_through
from trailkeep.storage.transaction import DAY
from trailkeep.web.call import Answer
from trailkeep.web.paging import page_number
from trailkeep.web.rendering import Visit
from trailkeep_core.wire import Mode, Policy

CODES, SETTINGS = "/admin/codes", "/admin/settings"


class _NewCode(Struct):
    uses: str
    last_day: str
    note: str = ""
    organisation_id: str = ""


class _Settings(Struct):
    """Unlike a policy it has no defaults, so that a field that is left out cannot reset a setting."""

    mode: Mode
    reach_outside: bool
    open_registration: bool
    guests_upload: bool
    contributions: bool
    votes_need_account: bool
    agreed: int | None = None


async def list_codes(visit: Visit, issued: str = "") -> Answer:
    now = visit.services.clock()
    return await visit.render(
        "admin/codes.jinja",
        codes=await visit.read(codes.listing),
        organisations=await visit.read(organisations.choices),
        policy=await visit.read(policies.get),
        issued=issued,
        now=now,
        last_day=datetime.fromtimestamp(now + 14 * DAY, UTC).date(),
        most_uses=codes.MOST_USES,
    )


@page("POST", CODES, again=list_codes)
async def issue_code(visit: Visit) -> Answer:
    """No redirect follows, because the code would have to be stored or put into the address."""
    form = await visit.form(_NewCode)
    code = await visit.write(codes.issue, form.note, form.organisation_id, form.uses, form.last_day)
    visit.typed.clear()
    return await list_codes(visit, code)


@page("POST", CODES + "/{code_id:str}/deletion", again=list_codes)
async def withdraw_code(visit: Visit) -> Answer:
    await visit.write(codes.withdraw, visit.path("code_id"))
    return visit.redirect(CODES, done="withdrawn")


async def show_settings(visit: Visit) -> Answer:
    return await visit.render("admin/settings.jinja", policy=await visit.read(policies.get))


@page("POST", SETTINGS, again=show_settings)
async def change_settings(visit: Visit) -> Answer:
    form, before, t = await visit.form(_Settings), await visit.read(policies.get), visit.wording
    wanted = Policy(**{name: getattr(form, name) for name in Policy.__struct_fields__})
    new, old = policies.differences(before, wanted), policies.differences(wanted, before)
    change = partial(policies.change, asker=visit.caller, wanted=wanted)
    if await went_through(visit, change, form.agreed if policies.PRUNING & new.keys() else 0):
        return visit.redirect(SETTINGS, done="saved")
    effects = [
        t("confirm.change", setting=t(key), before=t(f"{key}.{old[key]}"), after=t(f"{key}.{new[key]}"))
        for key in new
    ]
    return await ask(visit, change, "settings", t("confirm.settings"), effects, SETTINGS)


@page("GET", "/admin/log")
async def show_log(visit: Visit) -> Answer:
    return await visit.render("admin/log.jinja", entries=await visit.read(log.entries, page_number(visit)))


HANDLERS = [
    page("GET", CODES)(list_codes),
    page("GET", SETTINGS)(show_settings),
    *(issue_code, withdraw_code, change_settings, show_log),
]
