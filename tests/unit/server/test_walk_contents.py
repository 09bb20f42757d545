"""The list from which a device saves a walk."""

import pytest

from tests.unit.server.harness import ok, refusal
from tests.unit.server.walks import PATH, drafted, published

pytestmark = pytest.mark.anyio


@pytest.fixture
def database():
    return ""


@pytest.fixture
async def walk(server, owner):
    route = await owner.new_route(path=PATH, language="de", translations={"fr": {"title": "Le moulin"}})
    return await published(server, owner, await drafted(owner, route))


async def test_all_that_is_listed_is_served_to_anyone_at_its_stated_size(server, walk):
    visitor = server.visitor()
    contents = ok(await visitor.get(f"{walk.base}/contents.json?lang=fr"))
    assert (contents["language"], contents["map"]) == ("fr", None)
    assert {f"{sign}?lang=fr" for sign in walk.signs} < {page["url"] for page in contents["pages"]}
    assert [file["url"].rpartition("/")[2] for file in contents["media"]] == [
        f"{walk.sound}.m4a",
        f"{walk.photo}.medium.jpg",
    ]
    for file in contents["media"] + contents["assets"]:
        assert len((await visitor.get(file["url"])).content) == file["bytes"]
    assert not visitor.cookies


async def test_an_erasure_changes_the_list_and_a_withdrawal_is_told_from_any_other_404(server, owner, walk):
    visitor, address = server.visitor(), f"{walk.base}/contents.json"
    before = ok(await visitor.get(address))
    ok(await owner.delete(f"{walk.route}/media/{walk.sound}"), 204)
    after = await visitor.get(address)
    assert walk.sound not in after.text
    assert ok(after)["tag"] != before["tag"]
    ok(await owner.delete(f"{walk.route}/publication"), 204)
    assert refusal(await visitor.get(address)) == (404, "not_found")
