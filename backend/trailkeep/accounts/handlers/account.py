from base64 import b64encode

from trailkeep.accounts import deleting, inviting, passwords, recovery
from trailkeep.accounts.handlers.signing import BYTES, signed_in
from trailkeep.web import qr
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import KEY, RESOURCE, endpoint
from trailkeep_core.accounts import Farewell, Holding, PasswordWrite, RecoveryKey, SignedIn
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import InvitationWrite


@endpoint("PUT", "/api/me/password", {200: SignedIn}, body=PasswordWrite, gives=["Set-Cookie"])
async def set_password(call: Call) -> Answer:
    """Ends all other sessions. Admins and moderators only."""
    write = await call.body(PasswordWrite, BYTES)
    needed = await call.write(passwords.begin_change)
    if needed and not await passwords.matches(needed, write.current or ""):
        raise Problem("current_password_wrong")
    return signed_in(
        call, *await call.write(passwords.change, call.browser, await passwords.hashed(write.password))
    )


@endpoint("POST", "/api/me/recovery_key", {200: RecoveryKey})
async def make_recovery_key(call: Call) -> Answer:
    """A guest's new key, which ends the last one. It cannot be read again."""
    key = await call.write(recovery.make_key)
    url = f"{call.public_origin}/#/recover/{key}"
    return call.json(RecoveryKey(key, url, f"data:{qr.MEDIA_TYPE};base64,{b64encode(qr.svg(url)).decode()}"))


@endpoint("GET", "/api/me/holdings", {200: list[Holding]})
async def list_holdings(call: Call) -> Answer:
    """What the caller owns, and which editors could take each over."""
    return call.json(await call.read(deleting.own_holdings))


@endpoint("DELETE", "/api/me", {204: None}, body=Farewell, gives=["Set-Cookie"])
async def delete_me(call: Call) -> Answer:
    """Deletes the caller. What they own goes to the named editors, or is erased at once."""
    await call.write(deleting.delete_self, (await call.body(Farewell)).heirs)
    call.set_session_cookie("")
    return call.empty()


@endpoint(
    "POST", RESOURCE + "/invitations", {204: None}, body=InvitationWrite, takes=[KEY, "Accept-Language"]
)
async def invite(call: Call) -> Answer:
    """Sends an invitation for 7 days, which ends an earlier one to this address. The owner's account only."""
    write = await call.body(InvitationWrite, BYTES)
    origin = call.mail_origin
    await call.write(
        inviting.invite,
        call.resource_id,
        call.operation(),
        write,
        call.caller.address,
        call.browser.language,
        origin,
    )
    return call.empty()


@endpoint("DELETE", RESOURCE + "/invitations/{invitation_id:str}", {204: None}, takes=[KEY])
async def withdraw_invitation(call: Call) -> Answer:
    """Ends an invitation that has not been accepted. Owner only."""
    await call.write(inviting.withdraw, call.resource_id, call.operation(), call.path("invitation_id"))
    return call.empty()


HANDLERS = [set_password, make_recovery_key, list_holdings, delete_me, invite, withdraw_invitation]
