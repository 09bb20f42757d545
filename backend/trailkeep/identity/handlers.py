from trailkeep.identity import rules
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import endpoint
from trailkeep_core.wire import Me, ProfileWrite


@endpoint("POST", "/api/session", {200: Me}, takes=["Accept-Language"], gives=["Set-Cookie"])
async def start_session(call: Call) -> Answer:
    """Makes a guest and sets their cookie, unless the caller has a session."""
    person, cookie = await call.write(rules.start_session, call.browser)
    return _introduce(call, person, cookie)


@endpoint("GET", "/api/me", {200: Me | None})
async def get_me(call: Call) -> Answer:
    """The caller, or null. Makes no guest."""
    person, cookie = await call.read(rules.recall) or (None, call.caller.cookie)
    return _introduce(call, person, cookie)


@endpoint("PUT", "/api/me", {200: Me}, body=ProfileWrite)
async def set_profile(call: Call) -> Answer:
    """Changes the caller's name and colour."""
    return call.json(await call.write(rules.set_profile, await call.body(ProfileWrite)))


def _introduce(call: Call, person: Me | None, cookie: str) -> Answer:
    # Chromium replaces a cookie in two steps, and a crash can find only the deletion on its disk.
    if cookie != call.caller.cookie:
        call.set_session_cookie(cookie)
    return call.json(person)


HANDLERS = [start_session, get_me, set_profile]
