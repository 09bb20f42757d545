"""What the public gets of contributions, through pages, exports and photos."""

import csv
import json
from io import BytesIO, StringIO

import pytest
from PIL import Image

from tests.unit.server import files
from tests.unit.server.contributing import BENCH, approve, contribute, review, upload, vote
from tests.unit.server.harness import new_id, ok, refusal, resource
from tests.unit.server.pages import words
from tests.unit.server.publishing import publish

pytestmark = pytest.mark.anyio

LISTS = (
    "/map",
    "/map?sort=date",
    "/api/contributions",
    "/api/contributions.csv",
    "/api/contributions.geojson",
)
MARKUP = "=1+1\"'><script>alert(1)</script>"


async def test_nothing_shows_anywhere_unless_it_is_approved_and_its_walk_is_public(
    server, owner, route, staff
):
    await owner.new_station(route, position=[8, 50])
    walk, author, sha256 = (
        await publish(server, owner, route),
        await server.guest(),
        files.digest(files.photo()),
    )
    fields = {"title": "Geheim", "walk": walk, "photo": await upload(author)}
    url, stranger, etags = await contribute(author, **fields), server.visitor(), {}
    page, photo = url.removeprefix("/api"), f"{url}/photos/{sha256}"

    async def is_public():
        seen = set()
        for path in (*LISTS, url, page, f"{page}/map.json", photo, f"{photo}?size=small"):
            answer = await stranger.get(path, headers={"if-none-match": etags.get(path, "")})
            assert answer.headers["cache-control"].endswith(("no-store", "no-cache"))
            shown = answer.status_code == 304 or "Geheim" in answer.text or answer.content[:2] == b"\xff\xd8"
            if shown and "etag" in answer.headers:
                etags[path] = answer.headers["etag"]
            seen.add(shown)
        assert len(seen) == 1
        assert (await author.get(photo)).status_code == 200
        return seen.pop()

    assert not await is_public()
    await approve(staff, url)
    assert await is_public()
    assert [mark[0] for mark in await stranger.read("/api/contributions", walk=walk)] == [url[-36:]]
    ok(await review(staff, url, review="rejected", reason="Doch nicht"))
    assert not await is_public()
    await approve(staff, url)
    ok(await owner.delete(resource(route)), 204)
    assert not await is_public()
    ok(await owner.post(f"/api/trash/{route[-36:]}/restore"), 204)
    assert await is_public()
    ok(await owner.delete(f"{route}/publication"), 204)
    assert not await is_public()
    assert (
        refusal(await author.put(f"/api/contributions/{new_id()}", json=BENCH | fields))[1]
        == "walk_not_public"
    )
    assert not stranger.cookies


@pytest.mark.parametrize("database", [""])
async def test_a_photo_is_stored_and_served_without_its_metadata(server, owner):
    tags = Image.Exif()
    tags[0x010F], tags[0x0112] = "Verräter-Kamera", 6
    sha256 = await upload(owner, files.encoded(Image.new("RGB", (3000, 1500)), exif=tags))
    url = await contribute(owner, photo=sha256)
    for params, size in (({}, (1024, 2048)), ({"size": "small"}, (240, 480))):
        served = Image.open(BytesIO((await owner.get(f"{url}/photos/{sha256}", params=params)).content))
        assert (served.size, dict(served.getexif())) == (size, {})
    assert not any(b"-Kamera" in path.read_bytes() for path in server.settings.data.glob("*/*/*"))


@pytest.mark.parametrize("database", [""])
async def test_markup_stays_text_on_every_page_and_in_spreadsheets(server, owner, staff):
    await staff.post("/moderation/categories/odd", data={"en": MARKUP, "colour": "teal"})
    ring = [[8, 50], [8.002, 50], [8, 50.002], [8, 50]]
    fields = {"category": "odd", "geometry": {"type": "Polygon", "coordinates": [ring]}}
    fields |= dict.fromkeys(("title", "description", "name"), MARKUP)
    url, rejected = await approve(staff, await contribute(owner, **fields)), await contribute(owner)
    ok(await review(staff, rejected, review="rejected", reason=MARKUP))
    ok(await staff.put(f"{url}/response", json={"status": "done", "reply": MARKUP}))
    ok(await staff.put(f"/api/news/{new_id()}", json={"title": MARKUP, "text": MARKUP}), 204)
    page = url.removeprefix("/api")
    readers = {
        owner: ("/map", "/news", page, f"{page}/edit", "/contributions/new", rejected.removeprefix("/api")),
        staff: (
            f"/moderation{page}",
            "/moderation/contributions?review=approved",
            "/moderation/news",
            "/moderation/categories",
        ),
        await server.account("Ad", "admin"): ("/admin/log",),
    }
    for reader, paths in readers.items():
        for path in paths:
            for language in ("en", "de"):
                answer = await reader.get(path, headers={"accept-language": language})
                assert MARKUP in words(answer), path
                assert "<script>alert" not in answer.text, path

    for language, delimiter, latitude in (("en", ",", "50.0010000"), ("de", ";", "50,0010000")):
        table = (await owner.get("/api/contributions.csv", params={"lang": language})).content.decode(
            "utf-8-sig"
        )
        [row] = csv.DictReader(StringIO(table), delimiter=delimiter)
        assert {row[name] for name in ("title", "description", "author", "reply", "category")} == {
            "'" + MARKUP
        }
        assert (row["latitude"], row["wkt"][:32]) == (latitude, "POLYGON ((8.0000000 50.0000000, ")
    [feature] = (await owner.read("/api/contributions.geojson"))["features"]
    assert (feature["geometry"], feature["properties"]["title"]) == (fields["geometry"], MARKUP)


async def test_the_list_filters_and_sorts_and_pages_and_exports_thousands(server, owner, staff):
    liked = await approve(staff, await contribute(owner, title="Beliebt"))
    ok(await vote(owner, liked, 1))
    server.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500) "
        "INSERT INTO contributions SELECT 'c' || i, NULL, review, 'other', status, 0, 0, 0, 0, "
        "created_at + i, "
        "changed_at, geometry, author_id, 1, '', corrected, NULL, 'Nummer ' || i, '', '', '', '' "
        "FROM n, contributions"
    )
    visitor = server.visitor()
    by_votes, by_date = [words(await visitor.get("/map", params={"sort": by})) for by in ("votes", "date")]
    assert by_votes.index("Beliebt") < by_votes.index("Nummer 2500") < by_votes.index("Nummer 2499")
    assert ("Beliebt" in by_date, "2,501 contributions" in by_date) == (False, True)
    assert "Beliebt" in words(await visitor.get("/map?sort=date&page=51"))
    assert "Nummer" not in words(await visitor.get("/map?category=idea"))

    marks = await visitor.get("/api/contributions")
    assert (len(marks.json()), marks.headers["content-encoding"]) == (2501, "gzip")
    assert len((await visitor.read("/api/contributions.geojson", category="other"))["features"]) == 2500
    assert len((await visitor.get("/api/contributions.csv")).text.splitlines()) == 1 + 2501


@pytest.mark.parametrize("database", [""])
async def test_too_much_is_refused_with_its_limit(server, owner):
    url, line = f"/api/contributions/{new_id()}", {"type": "LineString", "coordinates": [[8, 50]] * 50_000}
    for fields, code, limit in (
        ({"title": "x" * 201}, "title_too_long", "200"),
        ({"description": "x" * 5_001}, "text_too_long", "5000"),
        ({"name": "x" * 41}, "name_invalid", "40"),
        ({"geometry": line}, "shape_too_many_points", "200"),
        ({"description": "x" * 2_000_000}, "request_too_large", "1 MB"),
    ):
        answer = await owner.put(url, content=json.dumps(BENCH | fields))
        assert (refusal(answer)[1], limit in answer.json()["detail"]) == (code, True)
    announced = {"content-length": "50000001"}
    async with server.connection(owner, f"/api/contribution_photos/{'0' * 64}", "PUT", announced) as request:
        assert (await request.heard())["status"] == 413  # Before any byte was sent.


async def test_no_formula_appears_in_a_spreadsheet_that_expects_the_other_delimiter(server, owner, staff):
    text = "a;=1+1,@SUM(1)\n-1+cmd|x\n- Bank, 3,- €"
    await approve(staff, await contribute(owner, description=text))
    for language in ("en", "de"):
        table = (await owner.get("/api/contributions.csv", params={"lang": language})).text
        assert "a;'=1+1,'@SUM(1)\n'-1+cmd|x\n- Bank, 3,- €" in table
