"""Teams, and the people whom one can find. The device keeps nothing of either."""

from trailkeep_core.searching import QUERY_CHARACTERS
from trailkeep_core.sharing import Colleague, MembershipWrite, Team, TeamWrite
from trailkeep_device.device import Device
from trailkeep_device.server import escaped


async def find_people(device: Device, query: str, team_id: str | None = None) -> list[Colleague]:
    """With a team, only those whom it can take."""
    path = f"/api/people?q={escaped(query[:QUERY_CHARACTERS])}" + (f"&team={team_id}" if team_id else "")
    return await device.server.ask(list[Colleague], "GET", path)


async def teams(device: Device) -> list[Team]:
    return await device.server.ask(list[Team], "GET", "/api/teams")


async def name_team(device: Device, team_id: str, name: str) -> None:
    """A new id makes a team."""
    await device.server.tell("PUT", f"/api/teams/{team_id}", TeamWrite(name))


async def delete_team(device: Device, team_id: str) -> None:
    await device.server.tell("DELETE", f"/api/teams/{team_id}")


async def put_in_team(device: Device, team_id: str, person_id: str, admin: bool = False) -> None:
    await device.server.tell("PUT", f"/api/teams/{team_id}/members/{person_id}", MembershipWrite(admin))


async def take_out_of_team(device: Device, team_id: str, person_id: str) -> None:
    await device.server.tell("DELETE", f"/api/teams/{team_id}/members/{person_id}")


COMMANDS = (find_people, teams, name_team, delete_team, put_in_team, take_out_of_team)
