"""The ways to become an account on this device, or the guest that one was on another."""

import re

from msgspec.structs import replace

from trailkeep_core.accounts import (
    MailRequest,
    MailSent,
    PasswordProof,
    Proof,
    RecoveryProof,
    SetUpWrite,
    SignedIn,
    TicketInfo,
    TokenWrite,
)
from trailkeep_core.problems import Problem
from trailkeep_device import away, eras, people
from trailkeep_device.device import Device
from trailkeep_device.tables import profile

# As people paste it: in groups, or with the words around it.
_CODE = r"(?<![0-9])[0-9](?:\W{0,3}[0-9]){5}(?![0-9])"


async def request_mail(device: Device, request: MailRequest) -> MailSent:
    return await device.server.ask(MailSent, "POST", "/api/auth/magic_link", request)


async def peek_ticket(device: Device, token: str) -> TicketInfo:
    return await device.server.ask(TicketInfo, "POST", "/api/auth/peek", TokenWrite(token))


async def sign_in(device: Device, proof: Proof) -> SignedIn:
    if proof.token:
        ticket = await peek_ticket(device, proof.token)
        if ticket.effect == "joins":
            await people.ensure_session(device)
        return await _enter(device, "verify", proof, None if ticket.effect == "joins" else ticket.email)
    found = re.search(_CODE, proof.code or "")
    if found is None:
        raise Problem("mail_code_wrong")  # It need not cost one of the five tries.
    return await _enter(device, "verify", replace(proof, code=re.sub(r"\W", "", found[0])), proof.email)


async def sign_in_with_password(device: Device, proof: PasswordProof) -> SignedIn:
    return await _enter(device, "password", proof, proof.email)


async def set_up(device: Device, write: SetUpWrite) -> SignedIn:
    return await _enter(device, "set_up", write, write.email)


async def recover(device: Device, key: str) -> SignedIn:
    return await _enter(device, "recover", RecoveryProof(key), None)


async def renew_cookie(device: Device, method: str, path: str, body: object) -> SignedIn:
    """The caller holds the identity."""
    await people.remember(device, pending="look")
    signed_in = await device.server.ask(SignedIn, method, path, body)
    await device.identity.recognise(signed_in.me)
    return signed_in


async def _enter(device: Device, way: str, proof: object, email: str | None) -> SignedIn:
    """``email`` is the account that this leads to, or None if it takes the present person along."""
    async with device.identity.held():
        eras.carry_on()
        await device.identity.look()
        eras.carry_on()
        known = await device.records.run(profile)
        if email and known.holder:
            present = known.me and known.me.email
            if known.me is None and await device.records.run(away.has_much_to_lose):
                await people.start_session(device)  # Refused if the guest's cookie is gone.
            is_switch = present and present.lower() != email.strip().lower()
            if is_switch and await device.records.run(away.has_unsent_work):
                raise Problem("finish_first")
        return await renew_cookie(device, "POST", f"/api/auth/{way}", proof)


COMMANDS = (request_mail, peek_ticket, sign_in, sign_in_with_password, set_up, recover)
