"""Hands letters to the operator's mail server."""

from contextlib import suppress
from urllib.parse import unquote, urlsplit

import aiosmtplib

from trailkeep.identity import addresses
from trailkeep.jobs.runner import Hopeless
from trailkeep.mail.letters import Letter, compose
from trailkeep.settings import Settings, SetupError
from trailkeep.storage.transaction import Space
from trailkeep_core.problems import Problem

_PORTS = {"smtp": 587, "smtps": 465}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Postman:
    def __init__(self, settings: Settings, space: Space) -> None:
        self._name = settings.name
        self._space = space
        try:
            self._url = urlsplit(settings.smtp_url)
            self._port = self._url.port or _PORTS.get(self._url.scheme)
            if settings.smtp_url and not (self._url.scheme in _PORTS and self._url.hostname):
                raise ValueError
        except ValueError:
            raise SetupError(
                "TRAILKEEP_SMTP_URL must look like smtp://user:password@host:587, or begin with smtps://. "
                "Write special characters of the password with %, as in %40 for @."
            ) from None
        self._sender = _sender(settings, unquote(self._url.username or ""))

    async def deliver(self, letter: Letter) -> None:
        url = self._url
        if not url.hostname:
            raise Hopeless("No mail server is set.")
        is_remote = url.hostname not in _LOOPBACK
        try:
            await aiosmtplib.send(
                compose(letter, self._space, self._name, self._sender),
                sender=self._sender,
                hostname=url.hostname,
                port=self._port,
                username=url.username and unquote(url.username),
                password=url.password and unquote(url.password),
                use_tls=url.scheme == "smtps",
                # A mail signs its reader in, so it leaves this machine only encrypted. A server here may want
                # STARTTLS too, before it takes a password, but has no certificate for a loopback address.
                start_tls=False if url.scheme == "smtps" else is_remote or None,
                validate_certs=is_remote,
                timeout=20,
            )
        except aiosmtplib.SMTPRecipientsRefused as error:
            [refusal] = error.recipients
            if refusal.code >= 500:
                raise Hopeless(f"The mail server refuses the recipient, with {refusal.code}.") from error
            raise ConnectionError(f"The mail server puts the recipient off, with {refusal.code}.") from None


def _sender(settings: Settings, user: str) -> str:
    if not settings.mail_from:
        with suppress(Problem):  # Providers let a user send only from their own address.
            return addresses.normalised(user)
        host = urlsplit(settings.public_origin).hostname or ""
        return f"trailkeep@{host if '.' in host else 'localhost'}"
    try:
        return addresses.normalised(settings.mail_from)
    except Problem:
        raise SetupError("TRAILKEEP_MAIL_FROM must look like walks@example.org.") from None
