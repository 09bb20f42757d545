from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.browser import launch_options
from tests.e2e.people import PHONE, Window
from tests.e2e.printing import printed
from tests.e2e.server import serving
from tests.unit.server.harness import ok
from tests.unit.server.walks import PATH, drafted, prepared, published

STATION_BYTES = 60_000
LONGEST = "Donaudampfschifffahrt " * 9  # Nearly as long as a title or a credit line can be.


async def second_edition(server, owner):
    """Its third station has been removed."""
    walk = await drafted(owner, await owner.new_route(path=PATH, language="de"))
    walk.stations.append(gone := await owner.new_station(walk.route, position=[8, 50]))
    await published(server, owner, walk)
    ok(await owner.post(f"{walk.route}/next_edition"), 204)
    ok(await owner.delete(gone, headers=await owner.lock(gone)))
    await owner.edit(walk.stations[1], title=LONGEST)
    return await published(server, owner, walk, credit=LONGEST)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walk")
    data, walk = prepared(folder, second_edition)
    with serving(folder, data=data) as server:
        yield server.url, walk


@pytest.fixture(scope="module")
def browser(playwright):
    with playwright.chromium.launch(**launch_options()) as browser:
        yield browser


def test_signs_and_the_leaflet_print_on_a4_and_their_codes_lead_to_light_pages(browser, site):
    url, walk = site
    page = browser.new_page(color_scheme="dark")
    page.goto(f"{url}{walk.base}/signs")
    signs = printed(page)
    assert [sign.codes for sign in signs] == [[url + path] for path in walk.signs[:2]]
    assert all(sign.codes[0] in sign.text for sign in signs)
    page.goto(f"{url}{walk.base}/leaflet")
    [leaflet] = printed(page)
    assert leaflet.codes == [url + walk.base]
    assert "Alte Brücke" in leaflet.text

    phone = browser.new_page(**PHONE)
    phone.goto(signs[0].codes[0], wait_until="networkidle")
    fetched = dict(phone.evaluate("performance.getEntries().map(e => [e.name, e.transferSize ?? 0])"))
    assert not [address for address in fetched if address.endswith(".m4a")]
    assert sum(size for address, size in fetched.items() if "/media/" not in address) < STATION_BYTES
    assert not [address for address in fetched if "/pages-" in address]
    expect(phone.locator("h1")).to_have_css("font-family", "Fraunces, Georgia, serif")
    expect(phone.locator("audio")).to_be_in_viewport(ratio=1)
    for path in ("/walks", walk.base, walk.signs[1], f"{walk.base}/signs", f"{walk.base}/leaflet"):
        phone.goto(url + path)
        assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"], path
    assert phone.context.cookies() == []


def test_a_sign_plays_with_no_script(browser, site):
    url, walk = site
    page = browser.new_page(**PHONE, java_script_enabled=False)
    page.goto(url + walk.signs[0])
    page.locator("audio").press("Space")
    expect(page.locator("audio")).to_have_js_property("ended", True)


def test_the_static_site_works_from_a_plain_file_server(browser, site, tmp_path):
    url, walk = site
    page, trouble = browser.new_page(**PHONE), []
    ZipFile(BytesIO(page.request.get(f"{url}{walk.base}/site.zip").body())).extractall(tmp_path)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as plain:
        Thread(target=plain.serve_forever, daemon=True).start()
        static, visitor = f"http://127.0.0.1:{plain.server_port}", Window(page)
        page.on("pageerror", trouble.append)
        page.on("response", lambda got: (got.status < 400 and static in got.url) or trouble.append(got.url))
        try:
            page.goto(static + walk.signs[0])
            page.locator("audio").press("Space")
            expect(page.locator("audio")).to_have_js_property("ended", True)
            expect(page.locator(".plate img")).not_to_have_js_property("naturalWidth", 0)
            page.locator(".languages summary").click()
            visitor.follow("français")
            visitor.sees("Un paragraphe.")
            page.locator(".up").click()
            expect(page.locator(".leaflet-container")).to_be_visible()
            visitor.follow("Losgehen")
            expect(page.locator("[data-part=next]")).to_contain_text("Le pont")
            page.goto(static + walk.signs[2], wait_until="commit")
            page.wait_for_url(f"{static}{walk.base}/")
        finally:
            plain.shutdown()
    assert trouble == []
