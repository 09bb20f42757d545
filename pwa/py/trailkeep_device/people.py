"""Who this device is to the server. Nobody, until an action needs somebody."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from trailkeep_core.problems import Problem
from trailkeep_core.wire import Colour, Config, Me, ProfileWrite
from trailkeep_device import away, eras
from trailkeep_device.device import Device
from trailkeep_device.server import BRIEF_S
from trailkeep_device.tables import profile, update_profile

T = TypeVar("T")


async def ensure_session(device: Device) -> None:
    async with device.identity.held():  # Or two windows would make two guests.
        await device.identity.settle()
        await start_session(device)


async def arrive(device: Device) -> None:
    """For a command that carries nothing of whoever was here before, and so can go on as a new guest."""
    await ensure_session(device)
    eras.carry_on()


async def ask_as_somebody(device: Device, ask: Callable[[], Awaitable[T]]) -> tuple[T, bool]:
    """Makes a guest only once the server has said that nothing else is wrong. Gives whether it had to."""
    try:
        return await ask(), False
    except Problem as problem:
        if problem.code != "no_session":
            raise
    await arrive(device)
    return await ask(), True


async def start_session(device: Device) -> None:
    """The caller holds the identity. No new guest takes the place of someone who has work only here."""
    known = await device.records.run(profile)
    if known.holder and known.holder.role != "guest":
        return await device.identity.look()
    if known.stranded and await device.records.run(away.has_much_to_lose):
        raise Problem("finish_first")
    me = await device.server.ask(Me, "POST", "/api/session")
    # Only this answer tells a cookie that is gone from one whose session a restore took.
    is_stranger = known.holder and me.role == "guest" and not away.is_same_person(known.holder, me)
    if is_stranger and await device.records.run(away.has_much_to_lose):
        await remember(device, me=None, stranded=True, pending="sign_out")
        raise Problem("finish_first")
    return await device.identity.recognise(me)


async def refresh_profile(device: Device) -> None:
    async with device.identity.held():
        eras.carry_on()
        await device.identity.look()
        eras.carry_on()
    await remember(device, config=await device.server.ask(Config, "GET", "/api/config", patience_s=BRIEF_S))


async def set_profile(device: Device, name: str, colour: Colour) -> None:
    async with device.identity.held():
        await device.identity.settle()
        await device.identity.recognise(
            await device.server.ask(Me, "PUT", "/api/me", ProfileWrite(name, colour))
        )


async def remember(device: Device, **fields: Any) -> None:
    await device.records.run(update_profile, fields)


COMMANDS = (set_profile,)
