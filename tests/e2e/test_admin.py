"""The admin pages, on a phone and with no JavaScript."""

from playwright.sync_api import expect

from tests.browser import launch_options
from tests.e2e.people import PHONE, Window


def test_the_first_admin_sets_up_people_invitations_and_settings(playwright, server):
    token = server.set_up_token()
    with playwright.chromium.launch(**launch_options()) as browser:
        context = browser.new_context(**PHONE, locale="en-GB", java_script_enabled=False, base_url=server.url)
        form = {"token": token, "email": "ada@example.org", "name": "Ada", "password": "Löwenzahn 12"}
        assert context.request.post("/api/auth/set_up", data=form).ok
        page = context.new_page()
        admin = Window(page)

        # To a browser, localhost is another site than 127.0.0.1.
        elsewhere = f"http://localhost:{server.port}/elsewhere"
        link = f'<a href="{server.url}/admin">Admin</a>'
        page.route(elsewhere, lambda route: route.fulfill(body=link, content_type="text/html"))
        page.goto(elsewhere)
        admin.follow("Admin")
        admin.sees("These pages are for admins")
        admin.follow("Open again")
        expect(page.locator("body")).to_have_css("background-color", "rgb(251, 247, 239)")

        page.get_by_text("New account").click()
        page.locator("#email").fill("ada@example.org")
        page.locator("#name").fill("Jürgen")
        page.locator("#organisation_id").select_option(label="Trailkeep")
        admin.press("Create account")
        admin.sees("There is already an account")
        page.locator("#email").fill("juergen@example.org")
        admin.press("Create account")
        expect(page.get_by_role("heading")).to_have_text("Jürgen")
        page.get_by_label("Organisation", exact=True).select_option(label="None")
        admin.press("Change organisation")
        admin.sees("from “Trailkeep” to “None”")
        admin.press("Confirm")
        admin.follow("Delete …")
        admin.press("Delete for good")
        admin.sees("1 person")

        admin.follow("Invitations")
        admin.press("Issue code")
        admin.sees("shown only this once")
        admin.follow("Settings")
        admin.follow("Deutsch")
        page.get_by_label("Keine Personensuche").check()
        admin.press("Einstellungen speichern")
        admin.press("Bestätigen")
        admin.follow("Protokoll")
        admin.sees("Wer wen finden kann: Niemand")
        admin.sees("Person gelöscht: Jürgen")
        assert page.locator("html").evaluate("html => html.scrollWidth") == PHONE["viewport"]["width"]
