import asyncio

import pytest

from tests.unit.server import files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import HOUR, MINUTE, ok, refusal, resource
from trailkeep.accounts import invitation_codes, managing
from trailkeep.identity.addresses import normalised
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem

pytestmark = pytest.mark.anyio

ANNA = "anna@example.org"


def other_than(code):
    return f"{(int(code) + 1) % 1_000_000:06}"


async def test_the_first_sign_in_makes_the_account_and_a_link_works_once(server, post):
    browser = server.visitor()
    mail = await post.request(browser, ANNA, return_to="/#/routes/1/share")
    assert not browser.cookies
    assert ok(await browser.post("/api/auth/peek", json={"token": mail.token}))["email"] == ANNA
    first = ok(await browser.verify(token=mail.token))
    assert (first["is_new"], first["return_to"], first["me"]["role"]) == (True, "/#/routes/1/share", "member")
    assert (await browser.read("/api/me"))["email"] == ANNA
    assert refusal(await server.visitor().verify(token=mail.token)) == (410, "link_used")
    assert refusal(await server.visitor().verify(email=ANNA, code=mail.code)) == (410, "mail_code_used")
    assert refusal(await server.visitor().verify(token=mail.token[:-1])) == (404, "link_wrong")

    code = (await post.request(browser, ANNA)).code
    again = ok(await server.visitor().verify(email=" Anna@Example.ORG ", code=f"{code[:3]} {code[3:]}"))
    assert (again["is_new"], again["me"]["id"]) == (False, browser.id)


async def test_link_and_code_last_15_minutes_and_die_after_five_wrong_codes(server, post):
    browser = server.visitor()
    mail = await post.request(browser, ANNA)
    server.now += 15 * MINUTE
    assert refusal(await browser.verify(token=mail.token)) == (410, "link_lapsed")
    assert refusal(await browser.verify(email=ANNA, code=mail.code)) == (410, "mail_code_lapsed")

    mail = await post.request(browser, ANNA)
    for _ in range(4):
        assert refusal(await browser.verify(email=ANNA, code=other_than(mail.code))) == (
            422,
            "mail_code_wrong",
        )
    server.now += 15 * MINUTE - 1
    ok(await browser.verify(email=ANNA, code=mail.code))

    mail = await post.request(browser, ANNA)
    await asyncio.gather(*(browser.verify(email=ANNA, code=other_than(mail.code)) for _ in range(5)))
    assert refusal(await browser.verify(email=ANNA, code=mail.code)) == (410, "mail_spent")
    assert refusal(await browser.verify(token=mail.token)) == (410, "mail_spent")


async def test_of_two_browsers_with_one_link_only_one_gets_in(server, post):
    mail = await post.request(server.visitor(), ANNA)
    answers = await asyncio.gather(*(server.visitor().verify(token=mail.token) for _ in range(4)))
    assert sorted(answer.status_code for answer in answers) == [200, 410, 410, 410]


@pytest.mark.parametrize("open_registration", [True, False])
async def test_asking_for_a_mail_does_the_same_work_for_any_address(
    server, post, monkeypatch, open_registration
):
    await server.account("Anna")
    gone = await server.account("Gone")
    await server.write(lambda tx: managing.set_active(tx, gone.id, False))
    await server.decide(open_registration=open_registration)
    statements, run = {}, Transaction.run

    def record(tx, statement, /, **parameters):
        statements.setdefault(tx, []).append(statement.compiled(tx._dialect)[0])
        return run(tx, statement, **parameters)

    monkeypatch.setattr(Transaction, "run", record)
    seen = set()
    for address in (ANNA, "nobody@example.org", "gone@example.org"):
        answer = await server.visitor().post("/api/auth/magic_link", json={"email": address})
        mail = await post.next(address)
        wrong = await server.visitor().verify(email=address, code=other_than(mail.code))
        seen.add((answer.status_code, answer.content, str(answer.headers), wrong.content))
    assert len(seen) == 1
    requests = [tuple(each) for each in statements.values() if any("INTO tickets" in sql for sql in each)]
    assert (len(requests), len(set(requests))) == (3, 1)
    assert not any("users" in sql for sql in requests[0])


async def test_mails_are_limited_for_an_address_and_for_a_network(server, post):
    async def ask(address, network="192.0.2.1"):
        return await server.visitor(network).post("/api/auth/magic_link", json={"email": address})

    for number in range(5):
        ok(await ask(ANNA, f"192.0.2.{number + 10}"))
    assert refusal(await ask("ANNA@example.org")) == (429, "too_many_mails")
    ok(await ask("ben@example.org"))
    server.sql(
        "WITH RECURSIVE n(i) AS (VALUES (2) UNION SELECT i + 1 FROM n WHERE i < 199) "
        "INSERT INTO attempts SELECT rate, subject, at FROM attempts, n WHERE subject = '192.0.2.1'"
    )
    ok(await ask("cem@example.org"))
    assert refusal(await ask("dora@example.org")) == (429, "too_many_mails")
    server.now += HOUR
    ok(await ask(ANNA))


async def test_the_way_back_stays_on_this_site(server, post):
    for number, target in enumerate(
        ["//evil.test", "/\\evil.test", "https://evil.test/", "/\t/evil.test", "x"]
    ):
        mail = await post.request(server.visitor(), f"p{number}@example.org", return_to=target)
        assert ok(await server.visitor().verify(token=mail.token))["return_to"] == "/"


async def test_a_guests_things_move_to_the_account_and_the_higher_role_wins(
    server, post, owner, member, route
):
    anna = await server.account("Anna")
    ok(await anna.redeem(await owner.link(route, "viewer")))
    annas = await anna.new_route()
    ok(await member.redeem(await anna.link(annas, "viewer")))
    own, station = await member.new_route(), await member.new_station(route)
    photo = await files.upload(member, own, files.photo())
    await member.lock(station)
    guest_id, old_cookie = member.id, dict(member.cookies)

    me = ok(await member.verify(token=(await post.request(member, ANNA)).token))["me"]
    assert (me["id"], me["name"], me["merged"]) == (anna.id, "Anna", [guest_id])
    assert [await anna.role(each) for each in (route, own, annas)] == ["editor", "owner", "owner"]
    assert (await anna.get(f"{own}/media/{photo}")).status_code == 200
    seen = await anna.station(station)
    assert (seen["mine"], seen["changed"]["title"]["name"]) == (True, "Anna")
    assert (await anna.read(f"{resource(annas)}/sharing"))["people"] == []
    ok(await anna.get(f"{station}/lock"), 204)

    stale = server.visitor()
    stale.cookies.update(old_cookie)
    assert await stale.read("/api/me") is None
    ok(await member.delete("/api/auth/session"), 204)
    assert (await member.read("/api/me"), dict(member.cookies)) == (None, {})
    assert await anna.role(own) == "owner"
    await succeed(server.settings, "check")


async def test_signing_in_as_someone_else_moves_nothing_and_ends_the_first_session(server, post):
    ben = await server.account("Ben")
    route, ben_id = await ben.new_route(), ben.id
    ok(await ben.verify(token=(await post.request(ben, ANNA)).token))
    assert await ben.role(route) is None
    assert server.sql("SELECT * FROM sessions WHERE user_id = ?", ben_id) == []


async def test_under_invitation_only_a_code_from_an_admin_makes_the_account(server, post):
    school = await server.organisation("Grundschule Süd")
    await server.decide(open_registration=False)
    code = await server.write(lambda tx: invitation_codes.issue(tx, "", school, 1, tx.now + HOUR))
    browser = server.visitor()
    token = (await post.request(browser, ANNA)).token
    assert refusal(await browser.verify(token=token)) == (403, "invitation_code_needed")
    assert refusal(await browser.verify(token=token, invitation_code="AAAA")) == (
        422,
        "invitation_code_wrong",
    )
    typed = code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    assert (
        ok(await browser.verify(token=token, invitation_code=typed))["me"]["organisation"]
        == "Grundschule Süd"
    )

    token = (await post.request(browser, "ben@example.org")).token
    assert refusal(await server.visitor().verify(token=token, invitation_code=code)) == (
        422,
        "invitation_code_wrong",
    )
    ok(await server.visitor().verify(token=(await post.request(browser, ANNA)).token))


async def test_with_no_mail_server_the_answer_says_so(server):
    assert (await server.visitor().read("/api/config"))["mail"] is False
    assert refusal(await server.visitor().post("/api/auth/magic_link", json={"email": ANNA})) == (
        409,
        "no_mail",
    )


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" Anna.B+x@Example.ORG\n", "anna.b+x@example.org"),
        ("Anna Böhm <anna@example.org>", ANNA),
        ("mailto:anna@example.org", ANNA),
        ("info@Straße.example", "info@xn--strae-oqa.example"),  # Not strasse.example, which is another's.
        ("info@mühle.example", "info@xn--mhle-0ra.example"),
    ],
)
def test_an_address_has_one_spelling(typed, address):
    assert normalised(typed) == address


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "anna",
        "anna@example",
        "a b@example.org",
        "a@x.org,b@x.org",
        "a@x.org\nBcc: b@x.org",
        "a@x..org",
        "=?utf-8?q?b?=@x.org",
        "a" * 300 + "@x.org",
    ],
)
def test_what_is_not_one_address_is_refused(typed):
    with pytest.raises(Problem, match="email_invalid"):
        normalised(typed)
