import re
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.e2e.files import STATIONS
from tests.e2e.people import PHONE

MILL = "Alte Mühle"
EDITING = re.compile("Edit|Add |Sort|Restore|Bring|Share|trash|tray|photos", re.IGNORECASE)


def entry(person, name):
    return person.page.get_by_role("listitem", name=name, exact=True)


def make_link(owner, name):
    """Gives its fragment, and leaves its settings open."""
    entry(owner, name).get_by_role("button", name="Create").click()
    settings = entry(owner, f"Settings: {name}")
    settings.get_by_text("QR code").click()
    expect(settings.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    return settings.get_by_label("address").input_value().partition("#/")[2]


def revoke(owner, name, loss):
    entry(owner, f"Settings: {name}").get_by_role("button", name="Revoke").click()
    question = owner.page.get_by_role("dialog", name="Revoke the link?")
    expect(question).to_contain_text(loss)
    question.get_by_role("button", name="Revoke").click()


def cannot_edit(person):
    main = person.page.get_by_role("main")
    controls = main.get_by_role("link", name=EDITING).or_(main.get_by_role("button", name=EDITING))
    expect(controls.or_(main.locator("input, textarea, .leaflet-marker-draggable"))).to_have_count(0)


def test_a_link_lets_a_stranger_view_then_edit_and_revoking_it_leaves_only_their_work(
    owner, arrive, tmp_path
):
    route = owner.route_id
    owner.sees("this goes to the trash if nobody opens it")
    owner.follow("Share")
    to_view, to_edit = make_link(owner, "Link to view"), make_link(owner, "Link to edit")
    last_day = entry(owner, "Settings: Link to view").get_by_label("Last day")
    last_day.fill("2099-05-04")
    last_day.press("Enter")
    owner.sees("Until 4 May 2099, 23:59")

    guest = arrive(PHONE)
    guest.page.goto("about:blank")  # So that the link starts the app.
    guest.open(guest.page, f"/#/{to_view}")
    guest.name_self("Gina")
    guest.sees("View only")
    history = guest.context.new_cdp_session(guest.page).send("Page.getNavigationHistory")
    assert not any("link" in step["url"] for step in history["entries"])
    cannot_edit(guest)
    for step in ("tray", "history"):
        guest.go(f"routes/{route}/{step}")
        expect(guest.page.get_by_role("heading", name=re.compile(step, re.IGNORECASE))).to_be_visible()
        cannot_edit(guest)
    guest.open_station(route, MILL)
    station = guest.page.url
    guest.go(station.partition("#/")[2] + "/edit")
    expect(guest.page).to_have_url(station)
    owner.edit(route, MILL)
    owner.write("Text", "Frisch gemahlen")
    owner.send()
    guest.sees("Frisch gemahlen")
    cannot_edit(guest)

    guest.lose_signal()
    guest.go(to_edit)
    guest.sees("the link opens as soon as it returns")
    guest.regain_signal()
    guest.sees("Add station")
    guest.edit(route, MILL)
    guest.write("Text", "Ginas Worte")
    owner.go(f"routes/{route}/share")
    expect(entry(owner, "Gina")).to_contain_text("Can edit")
    for summary in owner.page.locator("summary").filter(has_text="QR code").all():
        summary.click()
    revoke(owner, "Link to view", "Nobody else loses access")
    revoke(owner, "Link to edit", "Gina loses access")
    guest.sees("You no longer have access")
    guest.does_not_see(STATIONS[2])
    expect(guest.page.locator(".form, .map")).to_have_count(0)
    guest.unsent()
    guest.sees("Ginas Worte")
    with ZipFile(guest.save_rescue_file(tmp_path / "rescue.zip")) as rescue:
        (manifest,) = (rescue.read(name).decode() for name in rescue.namelist())  # And no path.
    assert "Ginas Worte" in manifest and STATIONS[2] not in manifest
    guest.go(to_edit)
    guest.sees("This link does not work")
    guest.follow("All routes")
    guest.sees("Build an audio walk together")


def test_a_route_is_found_handed_over_deleted_and_restored(group):
    owner, phone = group.owner, group.phone
    owner.follow("Share")
    owner.answer("Hand over to Pia")
    owner.answer("Offer it")
    phone.press("Accept")
    expect(owner.button("Leave this route")).to_be_visible()
    expect(owner.page.get_by_role("dialog")).to_have_count(0)

    phone.press("Move to the trash")
    phone.sees("Olga loses access")
    phone.answer("Move to the trash")
    owner.sees("You no longer have access")
    phone.sees("Build an audio walk together")
    phone.go("trash")
    phone.press("Restore")
    phone.sees("The trash is empty")

    owner.sees(MILL)
    owner.go("")
    shared = owner.page.get_by_role("region", name="Shared with me")
    expect(shared).to_contain_text("by Pia")
    owner.lose_signal()
    owner.page.get_by_role("searchbox").fill("AUSSICHT")
    expect(shared).to_contain_text("Found in: Aussichtsturm")
    owner.page.get_by_role("searchbox").fill("Leuchtturm")
    owner.sees("Nothing found")
    expect(shared).to_have_count(0)
