"""From a draft to a sign that a visitor scans, and what that means for the group meanwhile."""

import pytest
from playwright.sync_api import expect

from tests.browser import launch_options
from tests.e2e import files
from tests.e2e.people import PHONE, Window
from tests.e2e.printing import printed
from tests.e2e.situations import MILL
from tests.unit.server.files import recording

REASON = "Die Mühle hat <b>keinen</b> Ton."
FETCHED = """async (route) => (await (await caches.open(`media-${route}`)).keys()).length"""


@pytest.fixture
def without_scripts(playwright, server):
    with playwright.chromium.launch(**launch_options()) as browser:
        options = PHONE | {"locale": "en-GB", "java_script_enabled": False, "base_url": server.url}
        yield lambda: Window(browser.new_context(**options).new_page())


@pytest.fixture
def moderator(server, without_scripts):
    token = server.set_up_token()
    form = {"token": token, "email": "mona@example.org", "name": "Mona", "password": "Löwenzahn 12"}
    moderator = without_scripts()
    assert moderator.page.request.post("/api/auth/set_up", data=form).ok
    return moderator


def vouch(owner):
    owner.page.get_by_label("We have the rights").check()
    owner.page.get_by_label("Everyone who is seen or heard").check()


def submit(owner, route):
    owner.go(f"routes/{route}/publish")
    vouch(owner)
    owner.press("Submit for review")
    expect(owner.button("Recall")).to_be_visible()


def review(moderator):
    moderator.page.goto("/moderation")
    moderator.page.get_by_role("link", name="Mühlenweg").first.click()


def hears(visitor):
    """The whole recording of two seconds, by the browser's own play button."""
    audio = visitor.page.locator("audio")
    audio.press("Space")
    expect(audio).to_have_js_property("ended", True)
    assert audio.evaluate("audio => audio.played.end(0)") == pytest.approx(2, abs=0.2)


def test_a_draft_is_reviewed_heard_from_its_sign_in_two_editions_and_copied(
    arrive, moderator, without_scripts
):
    owner, visitor = arrive(PHONE), without_scripts()
    owner.import_route()
    expect(owner.page.get_by_role("list", name="Stations").get_by_role("link").first).to_be_in_viewport(
        ratio=1
    )
    owner.follow("Publish")
    owner.sees("3 stations")
    owner.press("Agree and send")
    expect(owner.field("Credit line")).to_have_value("")
    route = owner.route_id
    owner.field("Credit line").fill("Klasse 4a")
    owner.press("Submit for review")
    owner.sees("Confirm that you have the rights")
    submit(owner, route)

    review(moderator)
    moderator.field("What has to change").fill(REASON)
    moderator.press("Return")
    owner.sees(REASON)
    owner.go("")
    expect(owner.page.locator(".tile", has_text="Returned")).to_contain_text(REASON)
    owner.edit(route, MILL)
    owner.page.get_by_label("Add a sound file").set_input_files(
        files.file("rad.wav", recording(), "audio/wav")
    )
    expect(owner.field("Transcript of recording 1")).to_be_visible()
    owner.send()
    submit(owner, route)
    review(moderator)
    moderator.press("Approve")

    owner.sees("Edition 1 is public")
    visitor.page.goto(owner.page.get_by_role("link", name="Print signs").get_attribute("href"))
    [sign] = [code for sheet in printed(visitor.page) if MILL in sheet.text for code in sheet.codes]
    visitor.page.goto(sign)
    visitor.sees("Klasse 4a")
    hears(visitor)

    owner.press("Start the next edition")
    expect(owner.button("Add station")).to_be_visible()
    owner.edit(route, MILL)
    owner.write("Text", "Das Rad steht still.")
    owner.send()
    submit(owner, route)
    visitor.page.goto(sign)
    visitor.sees("The wheel turns.")
    review(moderator)
    moderator.press("Approve")
    owner.sees("Edition 2 is public")
    visitor.page.goto(sign)
    visitor.sees("Das Rad steht still.")
    assert visitor.page.context.cookies() == []

    owner.page.goto(f"{owner.link.url}/walks/muehlenweg")
    owner.follow("Make your own version")
    owner.press("Make a copy")
    owner.sees("Based on Mühlenweg · Klasse 4a")
    expect(owner.button("Start a group")).to_be_visible()
    assert owner.route_id != route

    owner.go(f"routes/{route}")
    owner.sees("Published")
    owner.press("Move to the trash")
    owner.sees("The walk and its signs stop working")
    owner.answer("Cancel")
    owner.follow("Publish")
    owner.press("Withdraw")
    owner.answer("Withdraw")
    expect(owner.button("Submit for review")).to_be_visible()
    assert visitor.page.goto(sign).status == 404


def test_a_members_work_outlasts_a_submission_and_an_erased_photo_leaves_the_device(group):
    owner, phone, route = group.owner, group.phone, group.route
    owner.follow("Publish")
    vouch(owner)
    phone.edit(route, MILL)
    phone.add_photo(files.photo())
    phone.send()
    owner.sees("The route has changed since you looked at it")
    expect(owner.button("Submit for review")).to_be_disabled()

    phone.follow("Edit")
    phone.press("Remove Photo 1")
    phone.answer("Remove")
    phone.write("Text", "Pias Fassung")
    owner.sees("Unsent changes were last reported by: Pia (1)")
    owner.sees(f"Being edited right now: {MILL} (Pia)")
    with owner.page.expect_popup() as preview:
        owner.follow("Preview as a visitor")
    Window(preview.value).sees(MILL)
    preview.value.close()
    owner.press("Submit for review")
    phone.sees("This route is being reviewed")
    expect(phone.field("Text")).to_have_value("Pias Fassung")
    phone.leave_form("Done")
    phone.sees("read-only while a moderator reviews it")
    expect(phone.page.get_by_role("link", name="Edit")).to_have_count(0)
    owner.press("Recall")
    phone.press("Send all")
    phone.sees("Nothing unsent")

    owner.open_station(route, MILL)
    owner.sees("Pias Fassung")
    owner.follow("History")
    owner.page.locator(".versions summary").nth(1).click()
    owner.sees_photo()
    assert owner.page.evaluate(FETCHED, route) > 0
    owner.press("Erase a file for good")
    owner.answer("Erase Photo 1")
    owner.answer("Erase for good")
    expect(owner.page.get_by_role("dialog")).to_have_count(0)
    assert owner.page.evaluate(FETCHED, route) == 0
    owner.page.locator(".versions summary").nth(1).click()
    expect(owner.page.locator(".versions .station-body")).to_be_visible()
    expect(owner.page.get_by_role("img", name="Photo 1")).to_have_count(0)
