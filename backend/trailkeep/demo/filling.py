"""Makes the demo by the same rules that requests go through."""

from functools import partial
from hashlib import sha256
from uuid import uuid4

from msgspec import convert
from msgspec.structs import replace
from sqlalchemy import select

from trailkeep.access.receipts import Operation
from trailkeep.accounts import managing, setting_up, tickets
from trailkeep.contributions import moderating, news, voting, writing
from trailkeep.contributions.sql import WALK_NAME
from trailkeep.demo import pictures, sounds, story
from trailkeep.groups import codes, joining
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Browser, Caller
from trailkeep.identity.sql import USER_BY_EMAIL
from trailkeep.publishing import deciding, submitting
from trailkeep.publishing.sql import EDITIONS
from trailkeep.routes import saving, stations
from trailkeep.settings import Settings, SetupError
from trailkeep.storage.files import FileStore
from trailkeep.storage.once import run_once
from trailkeep.storage.schema import users
from trailkeep.storage.statements import Scalar
from trailkeep.storage.transaction import Clock, Transaction
from trailkeep_core.contributions import ContributionWrite, NewsWrite, ResponseWrite, ReviewWrite
from trailkeep_core.publishing import Submission
from trailkeep_core.wire import RouteWrite, ServerRole, StationWrite

ACCOUNTS: dict[ServerRole, str] = {"admin": "admin@demo.invalid", "member": "member@demo.invalid"}
_ANYONE = Scalar(str, select(users.c.id).limit(1))


def fill(settings: Settings, clock: Clock) -> None:
    """Leaves an earlier demo as it is, and refuses any other data."""
    if run_once(settings, clock, _is_new, writing=False):
        route_id, files = str(uuid4()), FileStore(settings)
        stops = [_station(files, route_id, scene, seed) for seed, scene in enumerate(story.SCENES)]
        run_once(settings, clock, partial(_fill, name=settings.name, route_id=route_id, stops=stops))


def welcome(tx: Transaction, origin: str) -> str:
    lines = [f"The demo's walk is at {origin}/walks, and its contributions are at {origin}/map."]
    for role, email in ACCOUNTS.items():
        lines.append(f"This link signs in as the demo's {role}, once and within 15 minutes:")
        lines.append(tickets.url(tx, tickets.issue(tx, "sign_in", email), origin))
    return "\n".join(lines)


def _is_new(tx: Transaction) -> bool:
    is_new = tx.value(_ANYONE) is None
    if not is_new and not tx.row(USER_BY_EMAIL, email=ACCOUNTS["admin"]):
        raise SetupError("This server already has data, so it gets no demo. Give --data a new folder.")
    return is_new


def _station(files: FileStore, route_id: str, scene: story.Scene, seed: int) -> StationWrite:
    """Its files go on the disk, where its save finds them."""

    def keep(content: bytes) -> str:
        digest = sha256(content).hexdigest()
        with files.writing(files.original(route_id, digest)) as draft:
            draft.write_bytes(content)
        return digest

    def said(words: story.Words) -> dict[str, object]:
        return {
            "title": words.title,
            "text": words.text,
            "recordings": [{"sha256": sound, "transcript": words.transcript}],
        }

    photo, sound = (
        keep(pictures.picture(scene.landmark, scene.sky, seed)),
        keep(sounds.recording(scene.sound)),
    )
    shared = {"position": scene.position, "photos": [{"sha256": photo, "caption": scene.en.caption}]}
    german = said(scene.de) | {"captions": {photo: scene.de.caption}}
    return convert(said(scene.en) | shared | {"translations": {"de": german}}, StationWrite)


def _fill(tx: Transaction, name: str, route_id: str, stops: list[StationWrite]) -> None:
    organisation_id = setting_up.add_organisation(tx, name)
    accounts = [
        managing.create_account(tx, email, f"Demo {role}", role, organisation_id)
        for role, email in ACCOUNTS.items()
    ]
    admin, member = (Caller(identity.add_session(tx, account.id, Browser()), "") for account in accounts)

    _add_route(tx, member, route_id, story.WALK, stops)
    submission = Submission(credit="The Trailkeep demo", has_rights=True, has_consent=True)
    submitting.submit(tx, member, route_id, Operation(), submission, None)
    deciding.approve(tx, admin, tx.rows(EDITIONS, route_id=route_id)[0].id, None)

    draft_id = str(uuid4())
    _add_route(tx, member, draft_id, story.DRAFT, convert(story.DRAFT_STATIONS, list[StationWrite]))
    codes.choose(tx, member, draft_id, Operation(), story.CODE)
    joining.join(tx, admin, story.CODE)

    _add_contributions(tx, admin, member, tx.values(WALK_NAME, route_id=route_id)[0])
    for account in accounts:
        identity.end_sessions(tx, account.id)


def _add_route(
    tx: Transaction, owner: Caller, route_id: str, fields: object, stops: list[StationWrite]
) -> None:
    saving.create(tx, owner, route_id, Operation(), saving.PackedWrite(convert(fields, RouteWrite)))
    for stop in stops:
        stations.save(tx, owner, stations.Target(route_id, str(uuid4()), is_new=True), Operation(), stop)


def _add_contributions(tx: Transaction, admin: Caller, member: Caller, walk: str) -> None:
    writes = convert(story.CONTRIBUTIONS, list[ContributionWrite])
    writes[:2] = [replace(write, walk=walk) for write in writes[:2]]
    made = [writing.save(tx, member, str(uuid4()), write.checked()) for write in writes]
    for contribution in made[:-1]:
        moderating.review(tx, admin, contribution.id, ReviewWrite("approved", contribution.revision), None)
        voting.vote(tx, member, contribution.id, 1)
    voting.vote(tx, admin, made[0].id, 1)
    voting.vote(tx, admin, made[1].id, -1)
    moderating.respond(tx, admin, made[0].id, ResponseWrite("planned", story.REPLY))
    news.put(tx, admin, str(uuid4()), convert(story.NEWS, NewsWrite))
