"""The built service worker in a browser, behind a server whose files a test can change."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import launch_options
from tools.building.paths import STATIC, files_in

INSTALL = """async () => {
    window.registration = await navigator.serviceWorker.register("/sw.js");
    if (registration.active) await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    const final = registration.active && registration.active !== worker ? "installed" : "activated";
    while (worker && ![final, "redundant"].includes(worker.state))
        await new Promise((changed) => (worker.onstatechange = changed));
    return worker?.state ?? "redundant";
}"""


@pytest.fixture
def site(tmp_path):
    return shutil.copytree(STATIC, tmp_path / "site", ignore=shutil.ignore_patterns("*.br", "*.gz"))


@pytest.fixture
def page(site):
    """A page of the site that does not start the app."""
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(**launch_options()).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/assets/")
        yield page
        server.shutdown()


def status(page, url, method="GET"):
    script = "([url, method]) => fetch(url, { method, cache: 'no-store' }).then((answer) => answer.status)"
    return page.evaluate(script, [url, method])


def test_every_built_file_is_kept_and_nothing_else_is_answered(page, site):
    names = {path.relative_to(site).as_posix() for path in files_in(site)} - {
        "sw.js",
        "walks-sw.js",
        "index.html",
    }
    for_rendered_pages = {name for name in names if name.startswith(("assets/pages-", "assets/public/"))}
    names -= for_rendered_pages
    assert page.evaluate(INSTALL) == "activated"
    shutil.rmtree(site)
    assert {status(page, url) for url in ["/", "/?from=mail", *(f"/{name}" for name in names)]} == {200}
    assert {status(page, f"/{name}") for name in ["api/health", *for_rendered_pages]} == {404}
    assert status(page, "/", "POST") == 501


@pytest.mark.parametrize("damage", ["missing", "replaced"])
def test_one_bad_file_fails_the_whole_installation(page, site, damage):
    library = next(site.glob("assets/library-*"))
    library.unlink()
    if damage == "replaced":
        library.write_text("<h1>Welcome to the hotel's network</h1>")
    assert page.evaluate(INSTALL) == "redundant"


def test_an_update_waits_until_the_page_activates_it(page, site):
    page.evaluate(INSTALL)
    with (site / "sw.js").open("a") as script:
        script.write("\n// The next version.")
    assert page.evaluate(INSTALL) == "installed"
    page.evaluate("""() => new Promise((changed) => {
        navigator.serviceWorker.oncontrollerchange = () => changed();
        registration.waiting.postMessage("activate");
        setTimeout(changed, 20_000);
    })""")
    assert page.evaluate("registration.waiting") is None
