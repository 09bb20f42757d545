from functools import partial

from msgspec import Struct

from trailkeep.admin import organisations
from trailkeep.admin.handlers.common import ask, page, went_through
from trailkeep.web.call import Answer
from trailkeep.web.rendering import Visit

ALL = "/admin/organisations"
ONE = ALL + "/{organisation_id:str}"


class _Name(Struct):
    name: str


class _Deletion(Struct):
    agreed: int | None = None


async def list_organisations(visit: Visit) -> Answer:
    return await visit.render(
        "admin/organisations.jinja", organisations=await visit.read(organisations.listing)
    )


async def show_organisation(visit: Visit) -> Answer:
    organisation = await visit.read(organisations.get, visit.path("organisation_id"))
    return await visit.render("admin/organisation.jinja", organisation=organisation)


@page("POST", ALL, again=list_organisations)
async def create_organisation(visit: Visit) -> Answer:
    await visit.write(organisations.create, (await visit.form(_Name)).name)
    return visit.redirect(ALL, done="created")


@page("POST", ONE, again=show_organisation)
async def rename_organisation(visit: Visit) -> Answer:
    await visit.write(organisations.rename, visit.path("organisation_id"), (await visit.form(_Name)).name)
    return visit.redirect(ALL, done="saved")


@page("POST", ONE + "/deletion", again=show_organisation)
async def delete_organisation(visit: Visit) -> Answer:
    form, t = await visit.form(_Deletion), visit.wording
    organisation = await visit.read(organisations.get, visit.path("organisation_id"))
    delete = partial(organisations.delete, asker=visit.caller, organisation_id=organisation.id)
    if await went_through(visit, delete, form.agreed):
        return visit.redirect(ALL, done="deleted")
    question, effects = t("confirm.dissolve", name=organisation.name), [t("organisation.delete.effect")]
    return await ask(visit, delete, "organisations", question, effects, f"{ALL}/{organisation.id}")


HANDLERS = [
    page("GET", ALL)(list_organisations),
    page("GET", ONE)(show_organisation),
    *(create_organisation, rename_organisation, delete_organisation),
]
