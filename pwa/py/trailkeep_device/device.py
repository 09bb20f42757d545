"""One window's hold on the device. Whatever must outlive the window is in ``records``."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import Struct

from trailkeep_core.problems import Problem
from trailkeep_device.eras import Fence
from trailkeep_device.identity import Identity
from trailkeep_device.ports import Claim, Claims, Host, Network, Storage
from trailkeep_device.records import Records
from trailkeep_device.unkept import Unkept


class Progress(Struct):
    changes: int
    bytes: int
    changes_done: int = 0
    bytes_done: int = 0
    waiting: bool = False  # For signal.


class Device:
    def __init__(self, storage: Storage, network: Network, claims: Claims, host: Host) -> None:
        self.storage = storage
        self.claims = claims
        self.host = host
        self.forms: dict[str, Claim] = {}
        self.unkept = Unkept(claims, host, self.forms)
        self.records = Records(storage, host, self.unkept, Fence())
        self.identity = Identity(self.records, network, claims, host)
        self.server = self.identity.server
        self.activity_reported_at: dict[str, float] = {}
        self.unsent_reported: tuple[dict[str, int], float] = {}, 0
        self.sends: set[asyncio.Task[None]] = set()
        self.progress: Progress | None = None

    @asynccontextmanager
    async def alone(self, name: str) -> AsyncIterator[None]:
        claim = await self.claims.wait_for(name)
        try:
            yield
        finally:
            await claim.release()

    @asynccontextmanager
    async def undisturbed(self, change_id: str) -> AsyncIterator[None]:
        """For rewriting or deleting a change: no form has it open, and no window is sending it."""
        # The wait can be as long as a request, and a form that is open now could add input meanwhile.
        await self._require_unused(change_id)
        async with self.alone(upkeep_claim(change_id)):
            await self._require_unused(change_id)
            yield

    async def is_sending(self, change_id: str) -> bool:
        return send_claim(change_id) in await self.claims.held()

    async def in_use(self, change_id: str) -> bool:
        held = await self.claims.held()
        claimed = form_claim(change_id) in held or send_claim(change_id) in held
        return claimed or self.unkept.is_elsewhere(change_id, held)

    async def _require_unused(self, change_id: str) -> None:
        if await self.in_use(change_id):
            raise Problem("open_elsewhere")


def form_claim(change_id: str) -> str:
    return f"form/{change_id}"


def send_claim(change_id: str) -> str:
    return f"send/{change_id}"


def upkeep_claim(change_id: str) -> str:
    """Held briefly, around opening, locking, releasing and deleting, so that these never interleave."""
    return f"upkeep/{change_id}"
