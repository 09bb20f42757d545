import re
from uuid import uuid4

import httpx
import pytest
from playwright.sync_api import expect

from tests.e2e.people import PHONE
from tests.mail import mailbox

OLGA = "olga@example.org"
TRACES = """async () => {
  const database = await new Promise((resolve) => {
    indexedDB.open("trailkeep").onsuccess = (event) => resolve(event.target.result);
  });
  const keys = (store) => new Promise((resolve) => {
    database.transaction(store).objectStore(store).getAllKeys().onsuccess = (e) => resolve(e.target.result);
  });
  const stored = (await Promise.all(["records", "files", "takes"].map(keys))).flat().map(String);
  const cached = (await caches.keys()).filter((name) => !name.includes("precache"));
  return [...stored, ...cached, ...Object.keys(localStorage)];
}"""


@pytest.fixture
def box(server):
    with mailbox() as box:
        server.restart(smtp_url=box.url)
        yield box


def choose(window, entry, under=None):
    window.page.get_by_role("button", name=re.compile("^Account")).click()
    if under:
        window.page.get_by_text(under).click()
    window.answer(entry)


def enter_code(window, code):
    window.field("Six-digit code").fill(code)
    window.answer("Sign in")


def ask_for_mail(window, box):
    window.field("Mail address").fill(OLGA)
    window.answer("Send the mail")
    window.sees("A mail is on its way")
    return box.wait_for(OLGA)


def test_a_guest_signs_in_and_finds_her_route_on_a_second_device(box, owner, arrive):
    route = owner.route_id
    owner.import_route()
    owner.go(f"routes/{route}")
    choose(owner, "Sign in")
    mail = ask_for_mail(owner, box)

    # A scanner fetches the link, and the person opens it in another browser without pressing anything.
    assert owner.context.request.get(f"{owner.link.url}/#/sign-in/{mail.token}").ok
    phone = arrive(PHONE)
    phone.go(f"sign-in/{mail.token}")
    phone.sees(f"This signs you in as {OLGA}")
    assert mail.token not in phone.page.url

    owner.go(f"sign-in/{mail.token}")
    owner.answer("Close")
    owner.press("Sign in")
    owner.answer("Not now")
    owner.answer("Mühlenweg")
    owner.sees("3 stations")
    owner.answer("Put it on the server")
    expect(owner.page.get_by_role("dialog")).to_have_count(0)
    assert (owner.route_id, len(owner.api("routes"))) == (route, 2)

    phone.press("Sign in")
    phone.sees("This link has already been used")
    phone.press("Get a new link")
    code = ask_for_mail(phone, box).code
    enter_code(phone, "000000" if code != "000000" else "111111")
    phone.sees("That is not the code")
    enter_code(phone, f" {code[:3]} {code[3:]} ")
    phone.sees("Your routes")
    phone.edit(route, "Aussichtsturm")
    phone.write("Text", "Noch nicht gesendet")

    choose(owner, "Signed-in devices", under="Devices and data")
    owner.answer("Sign out")
    phone.sees("unsent work is put away")
    phone.does_not_see("On the server")
    choose(phone, "Sign in")
    code = ask_for_mail(phone, box).code
    enter_code(phone, code)
    phone.sees("1 unsent")


def test_the_next_person_sees_nothing_and_the_recovery_key_brings_the_route_back(owner, arrive):
    route = owner.route_id
    owner.go("")
    owner.page.get_by_role("button", name=re.compile("^Recovery key")).click()
    owner.answer("Make a key")
    key = owner.page.locator(".key-sheet code").inner_text()
    expect(owner.page.get_by_role("img", name="The key as a QR code")).not_to_have_js_property(
        "naturalWidth", 0
    )
    owner.answer("I have kept it")
    owner.does_not_see("Only this browser knows")

    tab = owner.window()
    tab.edit(route, "Aussichtsturm")
    tab.write("Text", "Geheim")
    owner.page.evaluate("name => caches.open(name)", f"media-{route}")
    owner.page.bring_to_front()
    owner.lose_signal()
    choose(owner, "Finish on this device")
    owner.sees("You own 1 route")
    owner.answer("Clear this device")
    with owner.page.expect_event("load"), tab.page.expect_event("load"):
        owner.answer("Delete and finish")
    for window in (owner, tab):
        window.sees("Build an audio walk together")
    assert owner.page.evaluate(TRACES) == ["profile,only"]
    assert owner.api("me") is not None
    with owner.context.expect_event("response", lambda response: response.url.endswith("/api/me")):
        owner.link.restore()
    assert owner.api("me") is None

    phone = arrive(PHONE)
    phone.go(f"recover/{key}")
    phone.press("Bring my routes here")
    phone.sees("Your routes")
    phone.open_station(route, "Aussichtsturm")


def test_an_admin_is_led_from_the_admin_pages_to_sign_in_and_back(server, box, arrive):
    server.command("admin", "create", OLGA, "--role", "admin")
    clerk = arrive()
    clerk.page.goto(f"{clerk.link.url}/admin")
    clerk.follow("Sign in through the app")
    enter_code(clerk, ask_for_mail(clerk, box).code)
    clerk.sees("1 person")


def test_an_old_invitation_waits_for_its_addressee_to_sign_in(server, box, arrive):
    visitor, route = arrive(PHONE), f"routes/{uuid4()}"
    with httpx.Client(base_url=f"{server.url}/api/") as api:
        for email in (OLGA, "ada@example.org"):
            api.post("auth/magic_link", json={"email": email})
            api.post("auth/verify", json={"token": box.wait_for(email).token}).raise_for_status()
        api.put(route, json={"title": "Bärenweg"}, headers={"If-None-Match": "*"})
        api.post(
            f"{route.replace('routes', 'resources')}/invitations", json={"email": OLGA, "role": "viewer"}
        )
    token = box.wait_for(OLGA).token
    server.advance(16 * 60)
    visitor.go(f"sign-in/{token}")
    visitor.sees("invites you to view “Bärenweg”")
    visitor.press("Sign in")
    enter_code(visitor, ask_for_mail(visitor, box).code)
    visitor.press("Accept the invitation")
    visitor.page.wait_for_url(f"**/{route}")
    visitor.sees("Bärenweg")
