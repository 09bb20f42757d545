"""Signing a window in by mail."""

import asyncio

from tests.unit.device.world import Phone, Window
from trailkeep_core.accounts import MailRequest, Proof

BEN, CLEO = "ben@example.org", "cleo@example.org"


class Post:
    def __init__(self, server, box):
        self._server, self._box = server, box

    async def mail(self, window, email):
        await window.request_mail(MailRequest(email))
        return await asyncio.to_thread(self._box.wait_for, email)

    async def sign_in(self, window, email):
        return await window.sign_in(Proof(token=(await self.mail(window, email)).token))

    async def sign_out_everywhere(self, email):
        """From another device."""
        other = Window(Phone(self._server, f"other {self._server.now}"))
        await self.sign_in(other, email)
        await other.finish(everywhere=True)


def stored_text(window):
    """All that is on the device's disk."""
    disk = window.disk
    return repr([disk.records, disk.files, disk.takes])
