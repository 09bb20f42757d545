from trailkeep.accounts import by_mail, passwords, recovery, sessions, setting_up
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import endpoint
from trailkeep_core.accounts import (
    MailRequest,
    MailSent,
    PasswordProof,
    Proof,
    RecoveryProof,
    Session,
    SetUpWrite,
    SignedIn,
    TicketInfo,
    TokenWrite,
)
from trailkeep_core.problems import Problem

BYTES = 10_000


@endpoint("POST", "/api/auth/magic_link", {200: MailSent}, body=MailRequest, takes=["Accept-Language"])
async def request_mail(call: Call) -> Answer:
    """Sends a link and a six-digit code. The answer is the same for any address."""
    write = await call.body(MailRequest, BYTES)
    if not call.services.settings.smtp_url:
        raise Problem("no_mail")
    return call.json(await call.write(by_mail.request, write, call.browser.language, call.configured_origin))


@endpoint("POST", "/api/auth/peek", {200: TicketInfo}, body=TokenWrite)
async def peek_at_link(call: Call) -> Answer:
    """What a sign-in link or an invitation would do. It spends nothing."""
    return call.json(await call.write(by_mail.peek, (await call.body(TokenWrite, BYTES)).token))


@endpoint("POST", "/api/auth/verify", {200: SignedIn}, body=Proof, gives=["Set-Cookie"])
async def verify(call: Call) -> Answer:
    """Spends a link, a code or an invitation. A guest's things move to the account, and their cookie ends."""
    return signed_in(call, *await call.write(by_mail.verify, call.browser, await call.body(Proof, BYTES)))


@endpoint("POST", "/api/auth/password", {200: SignedIn}, body=PasswordProof, gives=["Set-Cookie"])
async def sign_in_by_password(call: Call) -> Answer:
    """For admins and moderators who have set one."""
    proof = await call.body(PasswordProof, BYTES)
    user = await call.write(passwords.begin_attempt, proof.email)
    if not await passwords.matches(user.password_hash if user else None, proof.password) or user is None:
        raise Problem("password_wrong")
    return signed_in(call, *await call.write(passwords.sign_in, call.browser, user))


@endpoint("POST", "/api/auth/recover", {200: SignedIn}, body=RecoveryProof, gives=["Set-Cookie"])
async def recover(call: Call) -> Answer:
    """Brings a guest's things to this browser, or into the caller's account."""
    proof = await call.body(RecoveryProof, BYTES)
    return signed_in(call, *await call.write(recovery.recover, call.browser, proof.key))


@endpoint("POST", "/api/auth/set_up", {200: SignedIn}, body=SetUpWrite, gives=["Set-Cookie"])
async def set_up(call: Call) -> Answer:
    """Makes the first admin and their organisation, with the link that the server printed."""
    write, settings = await call.body(SetUpWrite, BYTES), call.services.settings
    await call.write(setting_up.check, write.token)
    hashed = await passwords.hashed(write.password or "") if write.password or not settings.smtp_url else None
    return signed_in(call, *await call.write(setting_up.set_up, call.browser, write, hashed, settings.name))


@endpoint("GET", "/api/auth/sessions", {200: list[Session]})
async def list_sessions(call: Call) -> Answer:
    """Where the caller is signed in."""
    return call.json(await call.read(sessions.listing))


@endpoint("DELETE", "/api/auth/session", {204: None}, gives=["Set-Cookie"])
async def sign_out(call: Call) -> Answer:
    """Ends this browser's session, if it has one."""
    await call.write(sessions.sign_out)
    call.set_session_cookie("")
    return call.empty()


@endpoint("DELETE", "/api/auth/sessions", {204: None}, gives=["Set-Cookie"])
async def sign_out_everywhere(call: Call) -> Answer:
    """Ends all of the caller's sessions."""
    await call.write(sessions.sign_out_everywhere)
    call.set_session_cookie("")
    return call.empty()


@endpoint("DELETE", "/api/auth/sessions/{session_id:str}", {204: None})
async def end_session(call: Call) -> Answer:
    """Ends one of the caller's sessions."""
    await call.write(sessions.end, call.path("session_id"))
    return call.empty()


def signed_in(call: Call, outcome: SignedIn, cookie: str) -> Answer:
    if cookie != call.caller.cookie:
        call.set_session_cookie(cookie)
    return call.json(outcome)


HANDLERS = [
    request_mail,
    peek_at_link,
    verify,
    sign_in_by_password,
    recover,
    set_up,
    list_sessions,
    sign_out,
    sign_out_everywhere,
    end_session,
]
