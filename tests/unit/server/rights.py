"""What every endpoint, page and socket answers to every kind of person."""

from dataclasses import dataclass, field

from tests.unit.server import files
from tests.unit.server.contributing import BENCH
from tests.unit.server.harness import CODE, NEW
from tests.unit.server.publishing import SUBMISSION

# The first five have no access to the route. The last three are accounts, and the owner runs their team.
PEOPLE = ("nobody", "guest", "member", "moderator", "admin", "viewer", "editor", "owner")


def answers(rest, **some):
    return tuple(some.get(person, rest) for person in PEOPLE)


def anyone(status):
    return answers(status)


def sessions(status):
    return answers(status, nobody=401)


def accounts(status):
    return answers(status, nobody=401, guest=403)


def readers(status):
    return answers(404, viewer=status, editor=status, owner=status)


def editors(status):
    return answers(404, viewer=403, editor=status, owner=status)


def owners(status):
    return answers(404, viewer=403, editor=403, owner=status)


def admins(status):
    return answers(404, admin=status)


def staff(status):
    return answers(404, moderator=status, admin=status)


@dataclass
class Row:
    """Texts in braces are filled from the scene. ``before`` names a step of the scene, for each person."""

    statuses: tuple
    json: object = None
    headers: dict = field(default_factory=dict)
    params: dict = field(default_factory=dict)
    data: dict | None = None
    before: str = ""


R = "/api/routes/{route_id}"
S = R + "/stations/{station_id}"
X = "/api/resources/{resource_id}"
TEAM = "/api/teams/{team_id}"
EDITION = "/moderation/editions/{edition_id}"
HELD = {"X-Poi-Lock": "{lock_key}", "If-Poi-Match": "{fingerprint}"}
ACCEPTED, CLOSED = 101, 4404

ROWS = {
    # The server and the app
    **{f"{method} {path}": Row(anyone(200)) for method in ("GET", "HEAD") for path in ("/", "/{name}")},
    **{f"{method} /assets/{{asset}}": Row(anyone(200)) for method in ("GET", "HEAD")},
    "GET /api/health": Row(anyone(200)),
    "GET /api/config": Row(anyone(200)),
    "GET /api/epoch": Row(anyone(200)),
    "GET /api/schema/openapi.json": Row(anyone(200)),
    "POST /api/map/cut-out": Row(anyone(200), "{area}"),
    "POST /api/map/cut-out/pieces": Row(anyone(200), "{area}", params={"piece": "0"}),
    "GET /api/map/tile": Row(anyone(200), params={"z": "0", "x": "0", "y": "0"}),
    # Oneself
    "POST /api/session": Row(anyone(200)),
    "GET /api/me": Row(anyone(200)),
    "PUT /api/me": Row(sessions(200), {"name": "Jörg", "colour": "moss"}),
    "DELETE /api/me": Row(sessions(204)),
    "SOCKET /api/me/live": Row(answers(ACCEPTED, nobody=CLOSED)),
    "PUT /api/me/unsent": Row(anyone(204), {"routes": {}}),
    "GET /api/me/holdings": Row(sessions(200)),
    "PUT /api/me/password": Row(
        answers(403, nobody=401, moderator=200, admin=200), {"password": "Löwenzahn 12"}
    ),
    "POST /api/me/recovery_key": Row(answers(409, nobody=401, guest=200)),
    "POST /api/auth/magic_link": Row(anyone(200), {"email": "{fresh}@example.org"}),
    "POST /api/auth/peek": Row(anyone(200), {"token": "{token}"}, before="ticket"),
    "POST /api/auth/verify": Row(anyone(200), {"token": "{token}"}, before="ticket"),
    "POST /api/auth/password": Row(anyone(403), {"email": "{fresh}@example.org", "password": "Löwenzahn 12"}),
    "POST /api/auth/recover": Row(anyone(200), {"key": "{token}"}, before="recovery_key"),
    "POST /api/auth/set_up": Row(
        anyone(404), {"token": "{token}", "email": "a@example.org", "name": "A"}, before="ticket"
    ),
    "GET /api/auth/sessions": Row(sessions(200)),
    "DELETE /api/auth/session": Row(anyone(204)),
    "DELETE /api/auth/sessions": Row(sessions(204)),
    "DELETE /api/auth/sessions/{session_id}": Row(sessions(204)),
    # A route
    "GET /api/routes": Row(anyone(200)),
    f"GET {R}": Row(readers(200)),
    f"PUT {R}": Row(editors(200), {"title": "Weg"}, {"If-Match": "{revision}"}, before="revision"),
    f"SOCKET {R}/live": Row(answers(CLOSED, viewer=ACCEPTED, editor=ACCEPTED, owner=ACCEPTED)),
    f"GET {R}/changes": Row(readers(200)),
    f"GET {R}/path/{{sha256}}": Row(readers(200), before="path"),
    f"GET {R}/history": Row(readers(200)),
    f"GET {R}/removed": Row(readers(200)),
    f"POST {R}/activity": Row(editors(204)),
    f"PUT {S}": Row(editors(201), {"title": "Tür"}, NEW),
    f"DELETE {S}": Row(editors(200), headers=HELD, before="locked_station"),
    f"GET {S}/history": Row(readers(200), before="station"),
    f"POST {S}/restore": Row(editors(200), before="removed_station"),
    f"GET {S}/lock": Row(readers(204), before="station"),
    f"POST {S}/lock": Row(editors(200), before="station"),
    f"DELETE {S}/lock": Row(editors(204), headers=HELD, before="locked_station"),
    f"OPTIONS {R}/media": Row(readers(204)),
    f"POST {R}/media": Row(editors(201), headers=files.announcing(b"a photo")),
    f"HEAD {R}/media/uploads/{{sha256}}": Row(editors(200), before="upload"),
    f"PATCH {R}/media/uploads/{{sha256}}": Row(editors(204), headers={"Upload-Offset": "0"}, before="upload"),
    f"GET {R}/media/{{sha256}}": Row(readers(200), before="photo"),
    # Its group
    f"PUT {R}/code": Row(owners(200), {"code": CODE}),
    f"GET {R}/code": Row(owners(200), before="code"),
    f"GET {R}/code/qr.svg": Row(owners(200), before="code"),
    f"DELETE {R}/code": Row(owners(204)),
    f"GET {R}/members": Row(owners(200)),
    f"DELETE {R}/members/{{user_id}}": Row(owners(204)),
    f"PUT {R}/editing": Row(owners(204), {"editing": "paused"}),
    f"POST {R}/door": Row(owners(204)),
    "POST /api/groups/join": Row(sessions(200), {"code": CODE}, before="code"),
    "GET /api/groups/door/{knock_id}": Row(answers(404, guest=202), before="knock"),
    # Sharing it
    "GET /api/resources": Row(anyone(200)),
    f"GET {X}/sharing": Row(owners(200)),
    f"PUT {X}/people/{{user_id}}": Row(owners(204), {"role": "viewer"}),
    f"DELETE {X}/people/{{user_id}}": Row(owners(204)),
    f"PUT {X}/teams/{{team_id}}": Row(owners(204), {"role": "viewer"}, before="team"),
    f"DELETE {X}/teams/{{team_id}}": Row(owners(204)),
    f"PUT {X}/links/{{role}}": Row(owners(200)),
    f"GET {X}/links/{{role}}/qr.svg": Row(owners(200), before="link"),
    f"DELETE {X}/links/{{role}}": Row(owners(204)),
    "POST /api/links/redeem": Row(sessions(200), {"token": "{token}"}, before="link"),
    f"POST {X}/invitations": Row(owners(204), {"email": "{fresh}@example.org", "role": "viewer"}),
    f"DELETE {X}/invitations/{{invitation_id}}": Row(owners(204)),
    f"POST {X}/leave": Row(answers(404, viewer=204, editor=204, owner=409)),
    f"PUT {X}/heir": Row(owners(204), {"user_id": "{user_id}"}),
    f"DELETE {X}/heir": Row(answers(404, viewer=403, editor=204, owner=204), before="offer"),
    f"POST {X}/heir/accept": Row(answers(404, viewer=403, editor=204, owner=403), before="offer"),
    f"DELETE {X}": Row(owners(204)),
    "GET /api/trash": Row(anyone(200)),
    "POST /api/trash/{resource_id}/restore": Row(answers(404, owner=204), before="trash"),
    "DELETE /api/trash/{resource_id}": Row(answers(404, owner=204), before="trash"),
    # Publishing it
    f"PUT {R}/submission": Row(owners(204), SUBMISSION, before="station"),
    f"DELETE {R}/submission": Row(owners(204)),
    f"POST {R}/next_edition": Row(owners(204)),
    f"PUT {R}/publication": Row(owners(204), {"allow_copies": False}),
    f"DELETE {R}/publication": Row(owners(204)),
    f"DELETE {R}/media/{{sha256}}": Row(owners(204), before="photo"),
    "POST /api/walks/{name}/copies": Row(sessions(200), before="walk"),
    # Moderation
    "GET /report": Row(anyone(200)),
    "POST /report": Row(anyone(303), data={"text": "Kaputt"}),
    "GET /moderation": Row(staff(200)),
    "GET /moderation/reports": Row(staff(200)),
    "POST /moderation/reports/{report_id}/closing": Row(staff(303)),
    f"GET {EDITION}": Row(staff(200), before="edition"),
    f"POST {EDITION}/approval": Row(answers(404, moderator=303, admin=409), before="edition"),
    f"POST {EDITION}/return": Row(staff(422), before="edition"),
    f"POST {EDITION}/withdrawal": Row(staff(303), data={"reason": "Weil"}, before="edition"),
    f"POST {EDITION}/owner": Row(admins(422), before="approved_edition"),
    f"GET {EDITION}/files/{{sha256}}/erasure": Row(staff(200), before="edition"),
    f"POST {EDITION}/files/{{sha256}}/erasure": Row(staff(422), before="edition"),
    # Teams
    "GET /api/people": Row(accounts(200)),
    "GET /api/teams": Row(anyone(200)),
    f"PUT {TEAM}": Row(
        answers(404, nobody=401, guest=403, viewer=403, editor=403, owner=204), {"name": "Wir"}, before="team"
    ),
    f"DELETE {TEAM}": Row(owners(204), before="team"),
    f"PUT {TEAM}/members/{{user_id}}": Row(owners(204), {"admin": True}, before="team"),
    f"DELETE {TEAM}/members/{{user_id}}": Row(answers(404, viewer=403, editor=204, owner=204), before="team"),
}

USER, ORGANISATION = "/admin/users/{user_id}", "/admin/organisations/{organisation_id}"
_LISTS = ("/admin", "/admin/organisations", "/admin/codes", "/admin/settings", "/admin/log")
_POLICY = {"mode": "organizations", "reach_outside": "1", "open_registration": "1", "guests_upload": "1"}
_POLICY |= {"contributions": "1", "votes_need_account": "0"}

ROWS |= {
    "GET /api/me/export": Row(sessions(200)),
    # Pages that the server renders
    **{f"GET {path}": Row(anyone(200)) for path in ("/privacy", "/imprint")},
    **{f"GET {path}": Row(admins(200)) for path in (*_LISTS, USER, f"{USER}/deletion", ORGANISATION)},
    "POST /admin/users": Row(admins(303), data={"email": "{fresh}@example.org"}),
    f"POST {USER}/role": Row(admins(303), data={"role": "moderator"}),
    f"POST {USER}/organisation": Row(admins(303), data={"organisation_id": "", "agreed": "9"}),
    f"POST {USER}/active": Row(admins(303), data={"active": "false"}),
    f"POST {USER}/deletion": Row(admins(303)),
    "POST /admin/organisations": Row(admins(303), data={"name": "{fresh}"}),
    f"POST {ORGANISATION}": Row(admins(303), data={"name": "{fresh}"}),
    f"POST {ORGANISATION}/deletion": Row(admins(303), data={"agreed": "9"}),
    "POST /admin/codes": Row(admins(200), data={"uses": "1", "last_day": "2999-01-01"}),
    "POST /admin/codes/{code_id}/deletion": Row(admins(303)),
    "POST /admin/settings": Row(admins(303), data=_POLICY),
}

# Contributions. The scene's is the owner's.
C = "/api/contributions/{contribution_id}"
_AUTHOR_AND_STAFF = answers(404, owner=200, moderator=200, admin=200)

ROWS |= {
    **{
        f"GET /api/{path}": Row(anyone(200))
        for path in ("participation", "contributions", "me/contributions", "news")
    },
    f"GET {C}": Row(_AUTHOR_AND_STAFF, before="pending"),
    f"GET {C}/photos/{{sha256}}": Row(_AUTHOR_AND_STAFF, before="pending_photo"),
    f"PUT {C}": Row(answers(403, nobody=401, owner=200), BENCH, before="approved"),
    f"DELETE {C}": Row(answers(403, nobody=401, owner=204, moderator=204, admin=204), before="approved"),
    f"PUT {C}/vote": Row(sessions(200), {"vote": 1}, before="approved"),
    "PUT /api/contribution_photos/{sha256}": Row(sessions(422), before="pending_photo"),
    f"PUT {C}/correction": Row(staff(200), BENCH, before="pending"),
    f"PUT {C}/review": Row(staff(200), {"review": "approved", "revision": 1}, before="pending"),
    f"PUT {C}/response": Row(staff(200), {"status": "done"}, before="pending"),
    "PUT /api/news/{news_id}": Row(staff(204), {"title": "Neu"}),
    "DELETE /api/news/{news_id}": Row(staff(204)),
}

_WALK, _PREVIEW, _REVIEW = "/walks/{name}", "/preview/{route_id}", "/moderation/editions/{edition_id}/walk"
_PARTS = ("", "/walk", "/walk.json", "/map.json", "/media/{file}")
_PUBLIC = (
    *("/walks", "/walks/map.json", "/sitemap.xml", "/robots.txt", "/s/{short}", "/S/{short}"),
    *(
        _WALK + part
        for part in (*_PARTS, "/signs", "/leaflet", "/site.zip", "/sitemap.xml", "/contents.json")
    ),
)

ROWS |= {
    **{f"GET {path}": Row(anyone(200), before="shown") for path in _PUBLIC},
    **{f"HEAD {path}": Row(anyone(200), before="shown") for path in ("/walks", _WALK, "/s/{short}")},
    **{
        f"GET {base}{part}": Row(statuses, before="shown")
        for base, statuses in {
            _PREVIEW: readers(200),
            _REVIEW: answers(404, moderator=200, admin=200),
        }.items()
        for part in (*_PARTS, "/stations/{station_id}")
    },
}

_PAGE, _MODERATED = "/contributions/{contribution_id}", "/moderation/contributions/{contribution_id}"
_PUBLIC = ("/map", "/news", "/contributions/new", "/api/contributions.geojson", "/api/contributions.csv")
_FORM = {"category": "idea", "title": "Bank", "coordinates": "50.1, 8.5"}

ROWS |= {
    **{f"GET {path}": Row(anyone(200)) for path in _PUBLIC},
    "POST /contributions/new": Row(anyone(303), data=_FORM),
    f"GET {_PAGE}": Row(_AUTHOR_AND_STAFF, before="pending"),
    f"GET {_PAGE}/map.json": Row(_AUTHOR_AND_STAFF, before="pending"),
    f"POST {_PAGE}/vote": Row(anyone(303), data={"vote": "1"}, before="approved"),
    f"GET {_PAGE}/edit": Row(answers(403, owner=200), before="approved"),
    f"POST {_PAGE}/edit": Row(answers(403, owner=303), data=_FORM, before="approved"),
    f"POST {_PAGE}/deletion": Row(
        answers(403, nobody=401, owner=303, moderator=303, admin=303), before="approved"
    ),
    **{f"GET /moderation/{name}": Row(staff(200)) for name in ("contributions", "news", "categories")},
    f"GET {_MODERATED}": Row(staff(200), before="pending"),
    f"POST {_MODERATED}/review": Row(
        staff(303), data={"review": "approved", "revision": "1"}, before="pending"
    ),
    f"POST {_MODERATED}/response": Row(staff(303), data={"status": "done"}, before="pending"),
    f"POST {_MODERATED}/correction": Row(staff(303), data=_FORM, before="pending"),
    f"POST {_MODERATED}/deletion": Row(staff(303), before="pending"),
    "POST /moderation/closing": Row(staff(303)),
    "POST /moderation/news/{news_id}": Row(staff(303), data={"title": "Neu"}),
    "POST /moderation/news/{news_id}/deletion": Row(staff(303)),
    "POST /moderation/categories/{name}": Row(
        staff(303), data={"en": "Art", "colour": "teal"}, before="slug"
    ),
    "POST /moderation/categories/{name}/deletion": Row(staff(303), before="slug"),
}
