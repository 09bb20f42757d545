from playwright.sync_api import expect

from tests.e2e.files import STATIONS

MILL = STATIONS[0]


def switch(person, language):
    person.page.get_by_role("radio", name=language, exact=True).check()


def use_language(person, name):
    person.page.get_by_role("combobox", name="Language").select_option(label=name)
    person.answer("Use this language")


def test_a_route_is_translated_through_a_crash_and_a_clash(group):
    owner, phone = group.owner, group.phone
    owner.follow("Edit route")
    owner.sees("Main language: English")
    owner.press("Change")
    use_language(owner, "German")
    owner.press("Add a translation")
    use_language(owner, "Turkish")
    owner.write("Title (Turkish)", "Değirmen yolu")
    owner.press("Add a translation")
    owner.page.get_by_role("combobox", name="Language").select_option(label="Another language…")
    owner.field("Language tag, such as fy or pt-BR").fill("fy_nl")
    owner.answer("Use this language")
    owner.sees("is not a language tag")
    owner.field("Language tag, such as fy or pt-BR").fill("FY")
    owner.answer("Use this language")
    owner.press("Remove Western Frisian")
    owner.answer("Remove")
    owner.does_not_see("Western Frisian")
    owner.send()

    expect(phone.page.get_by_text("Not translated: Turkish")).to_have_count(3)
    phone.lose_signal()
    phone.edit(group.route, MILL)
    switch(phone, "Turkish")
    expect(phone.field("Title (Turkish)")).to_have_accessible_description(MILL)
    phone.write("Title (Turkish)", "Değirmen")
    phone.start_recording(seconds=3)
    phone.kill()

    owner.edit(group.route, MILL)
    switch(owner, "Turkish")
    owner.write("Title (Turkish)", "Su çarkı")
    owner.start_recording()
    switch(owner, "German")  # That ends the recording, which stays Turkish.
    expect(owner.button("Record")).to_be_enabled()
    expect(owner.page.locator(".file.sound")).to_have_count(0)
    owner.send()
    switch(owner, "Turkish")
    expect(owner.page.get_by_role("heading", name="Su çarkı")).to_have_attribute("lang", "tr")
    expect(owner.page.get_by_text("The wheel turns")).to_have_attribute("lang", "de")

    phone.link.restore()
    phone.start()
    expect(phone.unsent()).to_contain_text("Translation (Turkish)")
    phone.follow("Compare")
    expect(phone.page.get_by_role("group", name="Recording (Turkish)")).to_have_count(2)
    phone.side(r"Title \(Turkish\)", "Mine").check()
    assert phone.page.evaluate("document.documentElement.scrollWidth") <= 360
    phone.press("Send")
    owner.sees("Partly translated: Turkish")
    expect(owner.page.get_by_role("heading", name="Değirmen")).to_be_visible()
    saved = owner.station(group.route, MILL)
    assert (len(saved["translations"]["tr"]["recordings"]), saved["recordings"]) == (2, [])

    owner.follow("History")
    owner.page.locator(".versions summary", has_text="Olga").first.click()
    owner.sees("Su çarkı")
    owner.press("Restore this version")
    expect(owner.field("Title (Turkish)")).to_have_value("Su çarkı")
