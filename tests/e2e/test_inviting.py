import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.e2e.people import PHONE
from tests.e2e.test_accounts import box, choose
from tests.e2e.test_sharing import entry

__all__ = ["box"]


def sign_in(person, box, name):
    email = f"{name.lower()}@example.org"
    dialog = person.page.get_by_role("dialog", name="Sign in")
    dialog.get_by_label("Mail address").fill(email)
    person.answer("Send the mail")
    person.field("Six-digit code").fill(box.wait_for(email).code)
    person.answer("Sign in")
    person.field("Name").fill(name)
    person.answer("Save")


def put_all_in_one_organisation(server):
    with closing(sqlite3.connect(server.data / "trailkeep.sqlite3")) as database, database:
        database.execute("INSERT INTO organisations VALUES ('school', 'Schule', 0)")
        database.execute("UPDATE users SET organisation_id = 'school'")


def test_a_guest_signs_in_to_invite_and_then_shares_with_a_person_and_a_team(box, arrive, server):
    owner, leo = arrive(), arrive(PHONE)
    choose(leo, "Sign in")
    sign_in(leo, box, "Leo")
    owner.import_route()
    owner.follow("Share")
    owner.answer("Agree and share another way")
    owner.field("Mail address").fill("oma@example.org")
    owner.answer("Sign in to invite")
    route = owner.route_id
    sign_in(owner, box, "Olga")
    owner.sees("You are in no organisation")
    put_all_in_one_organisation(server)
    owner.page.reload()
    whom = owner.field("Name, team or mail address")
    expect(whom).to_have_value("oma@example.org")
    owner.answer("Invite by mail")
    expect(entry(owner, "oma@example.org")).to_contain_text("Can edit")
    assert "Mühlenweg" in box.wait_for("oma@example.org").subject

    whom.fill("le")
    owner.answer("Add Leo")
    owner.sees("added directly")
    leo.page.get_by_role("region", name="Shared with me").get_by_role("link").click()
    leo.edit(route, "Alte Mühle")
    leo.write("Text", "Leos Worte")
    owner.page.get_by_label("What Leo can do").select_option("viewer")
    leo.sees("You can only view this route now")
    expect(leo.page.locator(".form")).to_have_count(0)
    expect(leo.unsent()).to_contain_text("Leos Worte")
    owner.answer("Remove Leo")
    owner.answer("Remove")
    expect(entry(owner, "Leo")).to_have_count(0)

    owner.go("teams")
    owner.press("New team")
    owner.name_self("Klasse 4ä")
    owner.field("Add a member by name").fill("leo")
    owner.press("Add Leo")
    expect(owner.button("Make admin")).to_be_visible()
    owner.go(f"routes/{route}/share")
    owner.answer("Add Klasse 4ä")
    expect(entry(owner, "Leo")).to_contain_text("Can edit · through a team")
    leo.press("Send all")
    leo.sees("Nothing is waiting")
