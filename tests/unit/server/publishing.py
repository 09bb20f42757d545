"""Takes a route through review, for tests that need a walk."""

from tests.unit.server.harness import new_id, ok
from trailkeep.identity.rules import Caller
from trailkeep.publishing import deciding

SUBMISSION = {"credit": "Klasse 4ä", "has_rights": True, "has_consent": True}


def caller(browser):
    return Caller(next(iter(browser.cookies.values()), ""), "192.0.2.1")


async def submit(server, owner, route, **fields):
    """Gives the edition's id."""
    ok(await owner.put(f"{route}/submission", json=SUBMISSION | fields), 204)
    [(edition_id,)] = server.sql(
        "SELECT id FROM editions WHERE route_id = ? AND approved_at IS NULL", route[-36:]
    )
    return edition_id


async def decide(server, staff, rule, *arguments):
    return await server.write(lambda tx: rule(tx, caller(staff), *arguments))


async def publish(server, owner, route, **fields):
    """Gives the walk's name."""
    moderator = await server.account(f"Mod-{new_id()[:8]}", "moderator")
    await decide(server, moderator, deciding.approve, await submit(server, owner, route, **fields), None)
    return (await owner.read(route))["publication"]["name"]
