"""What must not reach the public, looked for at every public address, with the caches warm."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from litestar.exceptions import LitestarException

from tests.unit.server import files
from tests.unit.server.harness import ok, resource
from tests.unit.server.pages import words
from tests.unit.server.publishing import decide, submit
from tests.unit.server.walks import drafted, published
from trailkeep.publishing import deciding, standing, submitting
from trailkeep.walks import rules

pytestmark = pytest.mark.anyio

PAGES = ("", "/walk", "/signs", "/leaflet")
PARTS = (*PAGES, "/walk.json", "/map.json", "/contents.json", "/sitemap.xml", "/site.zip")
LISTS = ("/walks", "/walks?q=weg", "/walks/map.json", "/sitemap.xml")
MARKUP = """"'><x-evil a=b></title></script>{{ 7*191 }}&amp;"""


async def everything(server, walk):
    """By address. A static site counts with each of its files."""
    visitor, found = server.visitor(), {}
    for path in (*LISTS, *walk.signs, *(walk.base + part for part in PARTS)):
        answer = await visitor.get(path)
        assert re.fullmatch("no-store|(public|private), no-cache", answer.headers["cache-control"]), path
        if answer.headers["content-type"] == "application/zip":
            site = ZipFile(BytesIO(answer.content))
            found |= {name: name + site.read(name).decode(errors="replace") for name in site.namelist()}
        else:
            found[path] = answer.text
    return found


async def telling(server, walk, *secrets):
    found = await everything(server, walk)
    return {(path, secret) for path, text in found.items() for secret in secrets if secret in text}


async def served(server, walk, sha256):
    endings = ("", "?size=small", ".small.jpg", ".medium.jpg", ".large.jpg", ".m4a")
    answers = [await server.visitor().get(f"{walk.base}/media/{sha256}{ending}") for ending in endings]
    return sum(answer.status_code != 404 for answer in answers)


async def test_history_drafts_and_waiting_editions_stay_private_and_an_erased_file_goes_at_once(
    server, owner, route, database
):
    walk = await drafted(owner, route)
    old, new = [await files.upload(owner, route, files.photo(seed)) for seed in (1, 2)]
    await owner.edit(walk.stations[1], text="Only-history", photos=[{"sha256": old}])
    await owner.edit(walk.stations[1], text="Shown", photos=[])
    await published(server, owner, walk)
    assert await telling(server, walk, "Shown")
    ok(await owner.post(f"{route}/next_edition"), 204)
    await owner.edit(walk.stations[1], text="Only-draft", photos=[{"sha256": new}])
    secrets = ("Only-", old, new, owner.name, owner.id, route[-36:])
    assert not await telling(server, walk, *secrets)
    await submit(server, owner, route, credit="Only-waiting")
    assert not await telling(server, walk, *secrets)
    assert [await served(server, walk, each) for each in (old, new, walk.photo, walk.sound)] == [0, 0, 5, 3]
    ok(await owner.delete(f"{route}/media/{walk.photo}"), 204)
    if database:  # PostgreSQL's announcement can come just after the answer.
        server.now += 1
    assert not await telling(server, walk, walk.photo, "Der Bogen")
    assert await served(server, walk, walk.photo) == 0


@pytest.mark.parametrize("database", [""])
class TestWithOneDatabase:
    @pytest.fixture
    async def walk(self, server, owner, route):
        return await published(server, owner, await drafted(owner, route))

    @pytest.mark.parametrize("way", ["owner", "moderator", "trash", "unannounced"])
    async def test_nothing_is_left_of_a_walk_that_was_taken_down(self, server, owner, route, walk, way):
        traces = ("Mühlenweg", "Brücke", "Klasse", walk.photo)
        assert await telling(server, walk, *traces)
        if way == "moderator":
            [(edition_id,)] = server.sql("SELECT id FROM editions")
            moderator = await server.account("Moe", "moderator")
            await decide(server, moderator, deciding.withdraw, edition_id, "Only-reason", None)
        elif way == "unannounced":
            server.sql("UPDATE publications SET live = NULL")
            assert "Brücke" in words(await server.visitor().get(walk.signs[0]))
            server.now += 1
        else:
            ok(await owner.delete(f"{route}/publication" if way == "owner" else resource(route)), 204)
        assert not await telling(server, walk, *traces, "Only-reason")
        assert await served(server, walk, walk.photo) == 0
        assert "has been withdrawn" in words(await server.visitor().get(walk.signs[0]), 404)

    async def test_a_download_under_way_ends_with_the_withdrawal(
        self, server, owner, route, walk, monkeypatch
    ):
        def admit_and_withdraw(tx, *arguments, admit=rules.admit_export):
            submitting.take_down(tx, standing.of_route(tx, route[-36:]), None)
            return admit(tx, *arguments)

        monkeypatch.setattr(rules, "admit_export", admit_and_withdraw)
        with pytest.raises(LitestarException, match="after response started"):
            await server.visitor().get(f"{walk.base}/site.zip")

    async def test_static_sites_are_limited_for_each_address(self, server, walk, monkeypatch):
        monkeypatch.setattr(rules, "SITES", rules.Rate("static_sites", 1))
        answers = [await server.visitor(f"192.0.2.{n}").get(f"{walk.base}/site.zip") for n in (1, 1, 2)]
        assert [answer.status_code for answer in answers] == [200, 429, 200]

    async def test_markup_in_any_text_stays_text(self, server, owner):
        texts = {"title": MARKUP, "description": MARKUP}
        route = await owner.new_route(**texts, language="de", translations={"fr": texts})
        walk = await drafted(owner, route)
        texts = {
            "title": MARKUP,
            "text": MARKUP,
            "recordings": [{"sha256": walk.sound, "transcript": MARKUP}],
        }
        for station in walk.stations:
            french = texts | {"captions": {walk.photo: MARKUP}}
            photos = [{"sha256": walk.photo, "caption": MARKUP}]
            await owner.edit(station, **texts, photos=photos, translations={"fr": french})
        await published(server, owner, walk, credit=MARKUP)
        copy = ok(await owner.post(f"/api{walk.base}/copies"))["route_id"]
        pages = await everything(server, walk)
        pages["based on"] = (await owner.get(f"/preview/{copy}")).text
        pages["search"] = (await owner.get("/walks", params={"q": MARKUP})).text
        pages = {path: text for path, text in pages.items() if "<!doctype html>" in text[:100]}
        assert len(pages) > 25
        for path, text in pages.items():
            assert "<x-evil" not in text, path
            assert "1337 " not in text, path
            assert "&#34;&#39;&gt;&lt;x-evil a=b&gt;" in text or path == "/walks?q=weg", path


async def test_the_catalogue_finds_walks_by_any_words_of_theirs_in_any_language(server, owner, route):
    walk = await published(server, owner, await drafted(owner, route))
    for query, is_found in {
        "": True,
        "BRUCKE muhle": True,
        "pont": True,
        "wehr zoo": False,
        "%": False,
    }.items():
        assert (walk.base in (await server.visitor().get("/walks", params={"q": query})).text) == is_found, (
            query
        )
