from trailkeep.teams import finding, rules
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import endpoint
from trailkeep_core.sharing import Colleague, MembershipWrite, Team, TeamWrite

TEAM = "/api/teams/{team_id:str}"
MEMBER = TEAM + "/members/{user_id:str}"


@endpoint("GET", "/api/people", {200: list[Colleague]}, takes=["q", "team"])
async def find_people(call: Call) -> Answer:
    """Up to 20 accounts that the caller can find, by parts of the name or by the whole mail address."""
    return call.json(await call.read(finding.search, call.query("q") or "", call.query("team")))


@endpoint("GET", "/api/teams", {200: list[Team]})
async def list_teams(call: Call) -> Answer:
    """The caller's teams, with their members."""
    return call.json(await call.read(rules.listing))


@endpoint("PUT", TEAM, {204: None}, body=TeamWrite)
async def put_team(call: Call) -> Answer:
    """Makes a team with the caller as its admin, or renames one."""
    await call.write(rules.put, call.path("team_id"), (await call.body(TeamWrite)).name)
    return call.empty()


@endpoint("DELETE", TEAM, {204: None})
async def delete_team(call: Call) -> Answer:
    """Ends the team and its shares. Its admins only."""
    await call.write(rules.delete, call.path("team_id"))
    return call.empty()


@endpoint("PUT", MEMBER, {204: None}, body=MembershipWrite)
async def put_team_member(call: Call) -> Answer:
    """Adds a member, or says whether one is an admin. The team's admins only."""
    write = await call.body(MembershipWrite)
    await call.write(rules.put_member, call.path("team_id"), call.path("user_id"), write.admin)
    return call.empty()


@endpoint("DELETE", MEMBER, {204: None})
async def remove_team_member(call: Call) -> Answer:
    """An admin removes a member, or a member leaves."""
    await call.write(rules.remove_member, call.path("team_id"), call.path("user_id"))
    return call.empty()


HANDLERS = [find_people, list_teams, put_team, delete_team, put_team_member, remove_team_member]
