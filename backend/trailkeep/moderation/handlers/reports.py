from msgspec import Struct

from trailkeep.moderation import reports
from trailkeep.web.call import Answer
from trailkeep.web.paging import page_number
from trailkeep.web.rendering import Visit, page

REFUSAL = "moderation/refusal.jinja"


class _Report(Struct):
    about: str = ""
    text: str = ""
    contact: str = ""


async def show_report_form(visit: Visit) -> Answer:
    about = reports.public_page(visit.typed.get("about") or visit.query("about") or "")
    return await visit.render("moderation/report.jinja", about=about)


@page("POST", "/report", again=show_report_form)
async def report(visit: Visit) -> Answer:
    form = await visit.form(_Report)
    await visit.write(reports.add, form.about, form.text, form.contact, visit.mail_origin)
    return visit.empty(
        303, {"location": visit.link("/report", about=reports.public_page(form.about), done="reported")}
    )


@page("GET", "/moderation/reports", refusal=REFUSAL)
async def list_reports(visit: Visit) -> Answer:
    return await visit.render(
        "moderation/reports.jinja", reports=await visit.read(reports.listing, page_number(visit))
    )


@page("POST", "/moderation/reports/{report_id:str}/closing", refusal=REFUSAL)
async def close_report(visit: Visit) -> Answer:
    await visit.write(reports.close, visit.path("report_id"))
    return visit.redirect("/moderation/reports", done="report_closed")


HANDLERS = [page("GET", "/report")(show_report_form), report, list_reports, close_report]
