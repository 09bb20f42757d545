"""Which ways of sharing to offer. The server enforces the same; this only spares people its refusals."""

from typing import Literal

from msgspec import Struct

from trailkeep_core.wire import Policy
from trailkeep_device.device import Device
from trailkeep_device.tables import profile


class Reach(Struct, frozen=True):
    is_guest: bool
    upload: bool  # Putting a new route on the server.
    # Whom codes, links and invitations let in.
    admits: Literal["anyone", "organisation", "nobody"]
    mail: bool
    # Whether there are people and teams to find, or else why not.
    directory: Literal["open", "private", "guest", "no_organisation"]


async def reach(device: Device) -> Reach:
    known = await device.records.run(profile)
    me, policy = known.me, known.config.policy if known.config else Policy()
    is_guest, organisation = me is None or me.role == "guest", me and me.organisation
    upload, mail = policy.guests_upload or not is_guest, bool(known.config and known.config.mail)
    if policy.mode == "private":
        return Reach(is_guest, upload, "nobody", mail, "private")
    finds = organisation or policy.mode == "open"
    return Reach(
        is_guest=is_guest,
        upload=upload,
        admits="organisation" if organisation and not policy.reach_outside else "anyone",
        mail=mail,
        directory="guest" if is_guest else "open" if finds else "no_organisation",
    )


COMMANDS = (reach,)
