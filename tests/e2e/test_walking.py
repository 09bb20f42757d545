"""Walk mode and saved walks, for a visitor with a phone."""

from itertools import chain

import pytest
from playwright.sync_api import expect

from tests import maps
from tests.e2e.field import picture, share_of
from tests.e2e.people import PHONE, Person
from tests.e2e.server import serving
from tests.e2e.walkers import MARKUP, Town, Walker, sound, track

LAND = "#f0ecdf"
RANGE = """async (address) => {
    const answer = await fetch(address, { headers: { Range: "bytes=4-7" } });
    return [answer.status, await answer.text()];
}"""


@pytest.fixture
def server(tmp_path):
    lon, lat = track()[0]
    maps.archive(tmp_path / "map.pmtiles", bounds=(lon - 0.03, lat - 0.02, lon + 0.03, lat + 0.02))
    with serving(tmp_path, map_archive=tmp_path / "map.pmtiles") as server:
        yield server


@pytest.fixture
def walker(playwright, server, people, tmp_path):
    people.append(Walker(playwright, tmp_path / "profile", server, PHONE))
    return people[0]


def test_a_noisy_walk_plays_each_station_once_also_with_the_server_stopped(server, walker):
    way = track()
    town = Town(server, way)
    walker.context.grant_permissions(["geolocation"])
    walker.stand_at(way[0])
    walker.visit(f"{town.base}/walk")
    walker.press("Start the walk")
    walker.is_at(1)  # From a single fix, as a device gives that stands still.
    walker.sees(f"Next: 2. Halt 2 {MARKUP}")
    walker.sees("Position ± 10 m")
    expect(walker.page.locator("[data-part=way]")).to_contain_text(" m ")
    walker.walk(way[:52], town.positions, seed=1)
    walker.is_at(3)
    expect(walker.button("Play station 4")).to_be_visible()
    heard = walker.heard()
    walker.page.reload()
    walker.press("Continue the walk")
    walker.walk(way[48:], town.positions, seed=2)
    walker.is_at(5)
    walker.sees("That was the last station")
    walker.sees("5 of 5")
    assert heard + walker.heard() == [*chain(*town.sounds)]

    walker.link.truncate_answer_to = f"GET {town.base}/media/{town.photo}".encode()
    walker.save()
    walker.sees("Saved on this device")
    assert walker.link.truncate_answer_to is None
    walker.press("Start over")
    walker.context.new_cdp_session(walker.page).send("Network.clearBrowserCache")
    asked = walker.asked
    server.kill()
    walker.context.close()
    walker.start()

    sign = walker.visit(town.signs[2])
    assert "default-src 'self'" in sign.headers["content-security-policy"]
    walker.sees("Über Halt 3")
    assert walker.page.evaluate(RANGE, walker.page.locator("audio").get_attribute("src")) == [206, "ftyp"]
    walker.press("Open the map")
    assert share_of(LAND, picture(walker)) > 0.2
    walker.context.grant_permissions(["geolocation"])
    walker.stand_at(way[0])
    walker.visit(f"{town.base}/walk")
    walker.sees("Saved on this device")
    walker.press("Start the walk")
    walker.walk([way[0]] * 3 + way, town.positions, seed=3)
    walker.is_at(5)
    assert walker.heard() == [*chain(*town.sounds)]
    walker.page.get_by_role("img", name="Photo 1").evaluate("photo => photo.decode()")
    assert [url for url in asked + walker.asked if "pyodide" in url or url.endswith("/sw.js")] == []
    assert walker.context.cookies() == []


def test_a_visitor_can_play_by_hand_and_no_station_cuts_into_another(server, walker):
    town = Town(server, track(), seconds=40)
    walker.context.grant_permissions([])
    for page, pin, title in [("/walks", "Am Bach", "Am Bach"), (town.base, "Halt 2", f"Halt 2 {MARKUP}")]:
        walker.visit(page)
        walker.page.locator(".map").get_by_title(pin).click()
        expect(walker.page.locator(".leaflet-popup").get_by_role("link")).to_have_text(title)
    walker.visit(f"{town.base}/walk")
    walker.press("Start the walk")
    walker.sees("This page may not use your position")
    assert walker.page.evaluate("awake") == "screen"
    walker.press("Skip the next station")
    walker.press("Play station 2")
    audio = walker.page.locator("audio")
    walker.press("Pause")
    expect(audio).to_have_js_property("paused", True)
    walker.press("Skip this recording")
    walker.sees("Recording 2 of 2")
    walker.press("Play this station again")
    walker.sees("Recording 1 of 2")
    expect(audio).to_have_js_property("paused", False)
    assert walker.page.evaluate("navigator.mediaSession.metadata.title") == f"Halt 2 {MARKUP}"
    walker.page.get_by_text("Choose a station").click()
    walker.page.get_by_role("listitem").get_by_role("button", name="Halt 5").click()
    walker.sees(f"Über Halt 5 {MARKUP}")
    expect(audio).to_have_js_property("paused", True)
    walker.page.get_by_text("Language").click()
    walker.follow("Deutsch")
    walker.sees("3 von 5")

    walker.context.clear_permissions()
    walker.context.grant_permissions(["geolocation"])
    walker.stand_at(town.positions[0])
    walker.visit(f"{town.base}/walk")
    walker.press("Continue the walk")
    walker.page.get_by_text("Choose a station").click()
    walker.page.get_by_role("listitem").get_by_role("button", name="Halt 3").click()
    walker.press("Pause")
    walker.walk([town.positions[3]] * 5, town.positions, seed=1)
    walker.sees("Reached, plays next: 4")
    walker.is_at(3)
    walker.press("Skip this recording")
    walker.is_at(4)

    walker.context.add_cookies(
        [{"name": n, "value": v, "url": server.url} for n, v in town.admin.cookies.items()]
    )
    walker.page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    walker.visit(f"/preview/{town.route_id}/walk")
    walker.sees("This page is not on HTTPS")
    expect(walker.page.locator("[data-save]")).to_have_count(0)


def test_beside_the_app_a_saved_walk_follows_an_erasure_an_edition_and_a_withdrawal(server, walker):
    town = Town(server, track())
    Person.open(walker, walker.page)
    walker.ready_for_offline()
    walker.visit(town.base)
    walker.save()
    walker.sees("Saved on this device")

    walker.link.impostor = b"HTTP/1.1 404 Not Found\r\nContent-Length: 4\r\nConnection: close\r\n\r\nGone"
    walker.visit(town.signs[0])
    walker.sees("Über Halt 1")
    Person.open(walker, walker.page)
    walker.link.restore()

    [erased] = town.sounds[0]
    assert erased in walker.saved()
    town.send("DELETE", f"{town.route}/media/{erased}")
    town.send("POST", f"{town.route}/next_edition")
    town.add("Neu", town.positions[0], [added := town.upload(sound(9))])
    town.publish()
    walker.visit(town.base)
    walker.sees("Not all of this walk is on this device")
    assert erased not in walker.saved()
    walker.press("Save the rest")
    walker.sees("Saved on this device")
    assert added in walker.saved()
    walker.link.cut()
    walker.visit(f"{town.base}/walk")
    walker.sees("0 of 6")
    walker.press("Remove from this device")
    expect(walker.button("Save this walk")).to_be_visible()
    scopes = "navigator.serviceWorker.getRegistrations().then((all) => all.map(({ scope }) => scope))"
    assert (walker.saved(), walker.page.evaluate(scopes)) == ("", [f"{walker.link.url}/"])

    walker.link.restore()
    walker.visit(town.base)
    walker.save()
    walker.sees("Saved on this device")
    town.send("DELETE", f"{town.route}/publication")
    assert walker.visit(town.signs[1]).status == 404
    assert walker.saved() == ""
