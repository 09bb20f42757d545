"""Contributes and moderates, for tests. A contribution goes by its URL in the API."""

from tests.unit.server import files
from tests.unit.server.harness import new_id, ok

BENCH = {
    "geometry": {"type": "Point", "coordinates": [8.5, 50.1]},
    "category": "idea",
    "title": "Bank am Mühlteich 🦆",
}


async def upload(browser, data=None):
    data = data or files.photo()
    ok(await browser.put(f"/api/contribution_photos/{files.digest(data)}", content=data), 204)
    return files.digest(data)


async def contribute(author, **fields):
    url = f"/api/contributions/{new_id()}"
    ok(await author.put(url, json=BENCH | fields))
    return url


async def review(staff, url, **decision):
    return await staff.put(
        f"{url}/review", json={"revision": (await staff.read(url))["revision"], **decision}
    )


async def approve(staff, url):
    ok(await review(staff, url, review="approved"))
    return url


async def vote(browser, url, value):
    return await browser.put(f"{url}/vote", json={"vote": value})
