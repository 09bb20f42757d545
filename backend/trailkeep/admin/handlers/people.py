from functools import partial

from msgspec import Struct

from trailkeep.admin import organisations, people
from trailkeep.admin.handlers.common import ask, page, went_through
from trailkeep.admin.people import AccountRole, Search
from trailkeep.web.call import Answer
from trailkeep.web.paging import page_number
from trailkeep.web.rendering import Visit

USER = "/admin/users/{user_id:str}"


class _NewAccount(Struct):
    email: str
    name: str = ""
    role: AccountRole = "member"
    organisation_id: str = ""


class _Role(Struct):
    role: AccountRole


class _Move(Struct):
    organisation_id: str
    agreed: int | None = None


class _Active(Struct):
    active: bool


async def list_users(visit: Visit) -> Answer:
    choices = await visit.read(organisations.choices)
    search = Search(*(visit.query(name) or "" for name in ("q", "show", "in")))
    users = await visit.read(people.find, search, page_number(visit))
    return await visit.render("admin/users.jinja", users=users, search=search, organisations=choices)


async def show_user(visit: Visit) -> Answer:
    user = await visit.read(people.get, visit.path("user_id"))
    seen_at, choices = await visit.read(people.last_seen, user.id), await visit.read(organisations.choices)
    return await visit.render("admin/user.jinja", user=user, seen_at=seen_at, organisations=choices)


async def show_holdings(visit: Visit) -> Answer:
    user = await visit.read(people.get, visit.path("user_id"))
    holdings = await visit.read(people.holdings, user.id)
    return await visit.render("admin/farewell.jinja", user=user, holdings=holdings)


@page("POST", "/admin/users", again=list_users)
async def create_user(visit: Visit) -> Answer:
    form = await visit.form(_NewAccount)
    user_id = await visit.write(people.create, form.email, form.name, form.role, form.organisation_id)
    return visit.redirect(f"/admin/users/{user_id}", done="created")


@page("POST", USER + "/role", again=show_user)
async def change_role(visit: Visit) -> Answer:
    await visit.write(people.set_role, visit.path("user_id"), (await visit.form(_Role)).role)
    return visit.redirect(_own_page(visit), done="saved")


@page("POST", USER + "/active", again=show_user)
async def change_active(visit: Visit) -> Answer:
    await visit.write(people.set_active, visit.path("user_id"), (await visit.form(_Active)).active)
    return visit.redirect(_own_page(visit), done="saved")


@page("POST", USER + "/organisation", again=show_user)
async def move_user(visit: Visit) -> Answer:
    form, user = await visit.form(_Move), await visit.read(people.get, visit.path("user_id"))
    move = partial(people.move, asker=visit.caller, user_id=user.id, organisation_id=form.organisation_id)
    if form.organisation_id == (user.organisation_id or "") or await went_through(visit, move, form.agreed):
        return visit.redirect(_own_page(visit), done="saved")
    t, names = visit.wording, dict(await visit.read(organisations.choices))
    before, after = (
        names.get(each or "", t("organisation.none")) for each in (user.organisation_id, form.organisation_id)
    )
    effect = t("confirm.change", setting=t("organisation"), before=before, after=after)
    return await ask(visit, move, "users", t("confirm.move", name=user.name), [effect], _own_page(visit))


@page("POST", USER + "/deletion", again=show_holdings)
async def delete_user(visit: Visit) -> Answer:
    """Each field is named after a resource, and holds its heir."""
    heirs = {resource_id: heir for resource_id, heir in (await visit.form(dict[str, str])).items() if heir}
    await visit.write(people.delete, visit.path("user_id"), heirs)
    return visit.redirect("/admin", done="deleted")


def _own_page(visit: Visit) -> str:
    return f"/admin/users/{visit.path('user_id')}"


HANDLERS = [
    page("GET", "/admin")(list_users),
    page("GET", USER)(show_user),
    page("GET", USER + "/deletion")(show_holdings),
    *(create_user, change_role, change_active, move_user, delete_user),
]
