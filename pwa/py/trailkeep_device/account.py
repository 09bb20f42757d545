"""Looking after an account, and leaving a device."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.accounts import Farewell, Holding, PasswordWrite, RecoveryKey, Session
from trailkeep_core.problems import Problem
from trailkeep_device import away, eras, sending
from trailkeep_device.device import Device
from trailkeep_device.identity import vacated
from trailkeep_device.records import Transaction
from trailkeep_device.signing_in import renew_cookie
from trailkeep_device.tables import (
    AWAY,
    AWAY_SUGGESTIONS,
    OUTBOX,
    ROUTES,
    SUGGESTIONS,
    TRAY,
    profile,
    put_profile,
)


class Belongings(Struct, frozen=True):
    """What finishing on this device would cost."""

    changes: int
    drafts: int
    tray_files: int
    routes: int  # Copies that can be read, but not fetched again.
    owned: int  # Routes on the server.


async def belongings(device: Device) -> Belongings:
    async def count(tx: Transaction) -> Belongings:
        routes = (await tx.all(ROUTES)).values()
        changes = sum(bool(change.unsent or change.takes) for change in (await tx.all(OUTBOX)).values())
        return Belongings(
            changes=changes + len(await tx.all(SUGGESTIONS)),
            drafts=sum(route.local for route in routes),
            tray_files=len(await tx.all(TRAY)),
            routes=sum(route.lost and not route.withdrawn_at for route in routes),
            owned=sum(route.is_own and not route.lost for route in routes),
        )

    return await device.records.run(count)


async def has_work_put_away(device: Device) -> bool:
    routes = (await device.records.all(AWAY)).values()
    return any(entry.is_work for entry in routes) or bool(await device.records.all(AWAY_SUGGESTIONS))


async def discard_work_put_away(device: Device) -> None:
    """The page asks first."""
    await device.records.run(away.discard_all, or_fail=True)


async def finish(device: Device, everywhere: bool = False) -> None:
    """Clear the device and sign out. The page has offered to send or rescue the work."""
    await _leave(device, "/api/auth/sessions" if everywhere else None, None, drafts_too=True)


async def delete_account(device: Device, farewell: Farewell) -> None:
    await _leave(device, "/api/me", farewell, drafts_too=False)


async def _leave(device: Device, path: str | None, body: object, drafts_too: bool) -> None:
    async def clear(tx: Transaction) -> None:
        await away.clear(tx, drafts_too)
        await put_profile(tx, replace(vacated(await profile(tx)), pending="sign_out"))

    async with device.identity.held():
        if device.unkept.any_elsewhere(await device.claims.held()):
            raise Problem("open_elsewhere")  # This window could neither show nor rescue that input.
        if path:
            await device.identity.settle()
            await device.server.tell("DELETE", path, body)
        await device.records.run(clear, or_fail=True)
        await sending.stop_sending(device)
        eras.carry_on()
        with suppress(Problem):
            await device.identity.settle()


async def list_sessions(device: Device) -> list[Session]:
    return await device.server.ask(list[Session], "GET", "/api/auth/sessions")


async def end_session(device: Device, session_id: str) -> None:
    await device.server.tell("DELETE", f"/api/auth/sessions/{session_id}")


async def set_password(device: Device, write: PasswordWrite) -> None:
    async with device.identity.held():
        await device.identity.settle()
        await renew_cookie(device, "PUT", "/api/me/password", write)


async def make_recovery_key(device: Device) -> RecoveryKey:
    """It is never stored here: the device is what it has to outlast."""
    return await device.server.ask(RecoveryKey, "POST", "/api/me/recovery_key")


async def holdings(device: Device) -> list[Holding]:
    return await device.server.ask(list[Holding], "GET", "/api/me/holdings")


COMMANDS = (
    *(belongings, has_work_put_away, discard_work_put_away, finish, delete_account),
    *(list_sessions, end_session, set_password, make_recovery_key, holdings),
)
