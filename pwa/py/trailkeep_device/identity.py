"""Keeps the cookie and what the device holds with the same person.

Whatever can change the cookie holds one claim among all windows, and notes in ``Profile.pending`` what is
left to do, so that a crash or a lost answer cannot let a request out under the wrong cookie.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from typing import cast

from msgspec.structs import replace

from trailkeep_core.problems import Problem
from trailkeep_core.wire import Epoch, Me
from trailkeep_device import away
from trailkeep_device.ports import Claims, Host, Network
from trailkeep_device.records import Records, Transaction
from trailkeep_device.server import BRIEF_S, Server
from trailkeep_device.tables import Profile, profile, put_profile

_HOLDING = ContextVar("holding", default=False)


class Identity:
    def __init__(self, records: Records, network: Network, claims: Claims, host: Host) -> None:
        self._records = records
        self._claims = claims
        self._host = host
        self.server = Server(network, host, self._admit)

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Requests in here wait for nothing that is pending, so ``look`` or ``settle`` comes first."""
        claim = await self._claims.wait_for("session")
        token = _HOLDING.set(True)
        try:
            yield
        finally:
            _HOLDING.reset(token)
            await claim.release()

    async def settle(self) -> None:
        if (await self._records.run(profile)).pending:
            await self.look()

    async def look(self) -> None:
        if (await self._records.run(profile)).pending == "sign_out":
            await self.server.tell("DELETE", "/api/auth/session", patience_s=BRIEF_S)
        await self.recognise(
            await self.server.ask(cast(type[Me], Me | None), "GET", "/api/me", patience_s=BRIEF_S)
        )

    async def recognise(self, me: Me | None) -> None:
        """Go by what the server has just said."""
        known, epoch = await self._records.run(profile), None
        leaves = _has_left(known.holder, me)
        if leaves:
            with suppress(Problem):
                epoch = (await self.server.ask(Epoch, "GET", "/api/epoch", patience_s=BRIEF_S)).epoch
        returns = await self._records.run(away.waiting_for, me) if me else []
        # If only this window knew, the others and the next start would go on as the wrong person.
        must_be_kept = bool(leaves or returns or known.pending == "sign_out")
        await self._records.run(self._recognise, me, epoch, or_fail=must_be_kept)

    async def _recognise(self, tx: Transaction, me: Me | None, epoch: str | None) -> None:
        known = await profile(tx)
        if known.holder and _has_left(known.holder, me):
            await away.put_away(tx, known.holder, epoch)
            known = vacated(known)
        if me:
            await away.bring_back(tx, self._host, me)
            known = replace(known, holder=me, stranded=False)
        await put_profile(tx, replace(known, me=me, pending=None))

    async def _admit(self) -> None:
        """Comes before each request."""
        try:
            if (await self._records.run(profile)).pending and not _HOLDING.get():
                async with self.held():
                    await self.settle()
                await self._records.run(profile)  # Refused if that has ended the command's era.
        except Problem as problem:
            # Callers take other problems for the server's answer to their own request.
            raise (problem if problem.code == "identity_changed" else Problem("offline")) from None


def vacated(known: Profile) -> Profile:
    return Profile(config=known.config, participation=known.participation, era=known.era + 1)


def _has_left(holder: Me | None, me: Me | None) -> bool:
    """A guest whom the server does not know stays, since there may be no other way to their work."""
    if holder is None:
        return False
    return not away.is_same_person(holder, me) if me else holder.role != "guest"
