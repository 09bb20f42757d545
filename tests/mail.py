"""A real SMTP server on loopback."""

import asyncio
import re
import socket
from contextlib import contextmanager
from email import message_from_bytes, policy
from threading import Condition

from aiosmtpd.controller import Controller


class Mail:
    def __init__(self, envelope):
        self.message = message_from_bytes(envelope.content, policy=policy.default)
        self.sender = envelope.mail_from
        self.recipients = envelope.rcpt_tos
        self.subject = str(self.message["Subject"])
        self.text = self.message.get_content().replace("\r\n", "\n")
        self.link = next(iter(re.findall(r"^http\S+$", self.text, re.M)), None)
        self.token = self.link and self.link.rpartition("/")[2]
        self.code = next(iter(re.findall(r"^\d{6}$", self.text, re.M)), None)


class Mailbox:
    def __init__(self, port):
        self.url = f"smtp://127.0.0.1:{port}"
        self.unread = []
        self.refusals = []  # The answers to the next recipients, such as "451 Later".
        self._arrived = Condition()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        with self._arrived:
            self.unread.append(Mail(envelope))
            self._arrived.notify_all()
        return "250 OK"

    def wait_for(self, address, seconds=20):
        """The oldest unread mail to this address."""
        with self._arrived:
            mail = self._arrived.wait_for(
                lambda: next((mail for mail in self.unread if mail.recipients == [address]), None), seconds
            )
            assert mail, f"No mail came for {address}"
            self.unread.remove(mail)
            return mail

    async def next(self, address):
        """For a test that shares its event loop with the server."""
        return await asyncio.to_thread(self.wait_for, address)

    async def request(self, browser, address, **fields):
        answer = await browser.post("/api/auth/magic_link", json={"email": address, **fields})
        assert answer.status_code == 200, answer.text
        return await self.next(address)


class _Listening(Controller):
    """Takes a socket that is already bound, so that no other test can get its port first."""

    def __init__(self, box, listener, **options):
        super().__init__(
            box, *listener.getsockname(), server_hostname="mail.test", ready_timeout=30, **options
        )
        self._listener = listener

    def _create_server(self):
        return self.loop.create_server(self._factory_invoker, sock=self._listener, ssl=self.ssl_context)


@contextmanager
def mailbox(**options):
    """The options are those of aiosmtpd."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        box = Mailbox(listener.getsockname()[1])
        controller = _Listening(box, listener, **options)
        controller.start()
        try:
            yield box
        finally:
            controller.stop()
