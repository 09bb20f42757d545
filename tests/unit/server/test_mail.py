import asyncio
import socket
import ssl

import pytest
from aiosmtpd.smtp import AuthResult
from aiosmtplib import SMTPException

from tests.certificates import self_signed
from tests.mail import mailbox
from tests.unit.server.harness import MINUTE, PATIENCE, ok, resource, until
from trailkeep.accounts import invitation_codes
from trailkeep.mail.letters import Letter
from trailkeep.mail.smtp import Postman
from trailkeep.settings import Settings, SetupError

pytestmark = pytest.mark.anyio

ANNA = "anna@example.org"


async def ask(server, address=ANNA, **options):
    ok(await server.visitor().post("/api/auth/magic_link", json={"email": address}, **options))


async def test_a_mail_is_in_its_readers_language_and_links_to_the_configured_address(server, post):
    await ask(
        server, headers={"Accept-Language": "de-DE", "Host": "evil.test", "X-Forwarded-Host": "evil.test"}
    )
    mail = await post.next(ANNA)
    assert mail.subject == f"{mail.code} ist dein Code für Trailkeep"
    assert mail.link.startswith("http://walks.test/#/sign-in/")
    assert (mail.message["From"], mail.message["To"]) == ("Trailkeep <trailkeep@walks.test>", ANNA)

    anna, ben = server.visitor(), await server.account("Ben")
    ok(await anna.post("/api/auth/verify", json={"token": mail.token}, headers={"Accept-Language": "de"}))
    title = "{link} <b>Mühle</b> =?utf-8?q?=0D=0ABcc:_x@example.org?="
    invitations = f"{resource(await ben.new_route(title=title))}/invitations"
    for address in (ANNA, "new@example.org"):
        ok(await ben.post(invitations, json={"email": address, "role": "viewer", "language": "en"}), 204)
    german, english = await post.next(ANNA), await post.next("new@example.org")
    assert (f"„{title}“" in german.text, f"“{title}”" in english.text) == (True, True)
    assert (english.message["Bcc"], english.message.get_content_type()) == (None, "text/plain")


async def test_a_mail_that_is_put_off_goes_later_also_after_a_restart(server, post):
    post.refusals = ["451 Try later"]
    await ask(server)
    await until(lambda: "451" in str(server.sql("SELECT last_error FROM jobs")))
    assert post.unread == []
    server.now += MINUTE
    await server.restart()
    ok(await server.visitor().verify(token=(await post.next(ANNA)).token))
    await until(lambda: not server.sql("SELECT * FROM jobs"))


async def test_a_mail_that_is_refused_for_good_or_too_late_is_given_up(server, post, caplog):
    post.refusals = ["550 No such user", "451 Try later"]
    await ask(server)
    await until(lambda: not server.sql("SELECT * FROM jobs"))
    await ask(server)
    await until(lambda: "451" in str(server.sql("SELECT last_error FROM jobs")))
    server.now += 15 * MINUTE
    await server.restart()
    await until(lambda: not server.sql("SELECT * FROM jobs"))
    assert (post.unread, caplog.text.count("is given up")) == ([], 2)


async def test_a_dump_holds_no_usable_secret_not_even_while_mail_waits(server, post, caplog):
    ben, guest = await server.account("Ben", "admin"), await server.guest()
    route = await ben.new_route()
    post.refusals = ["451 Try later"] * 2
    await ask(server)
    ok(
        await ben.post(f"{resource(route)}/invitations", json={"email": "new@example.org", "role": "editor"}),
        204,
    )
    await until(lambda: str(server.sql("SELECT last_error FROM jobs")).count("451") == 2)
    ok(await ben.put("/api/me/password", json={"password": "Gänseblümchen 7"}))
    secrets = [
        "Gänseblümchen 7",
        await ben.link(route, "editor"),
        (await ben.lock(await ben.new_station(route)))["X-Poi-Lock"],
        ok(await guest.post("/api/me/recovery_key"))["key"],
        await server.write(lambda tx: invitation_codes.issue(tx, "", None, 1, tx.now + 60)),
        *ben.cookies.values(),
        *guest.cookies.values(),
    ]
    dump = server.dump()
    server.now += MINUTE
    await server.restart()
    mail = await post.next(ANNA)
    secrets += [mail.token, f"'{mail.code}'", f'"{mail.code}"', (await post.next("new@example.org")).token]
    for secret in secrets:
        assert secret not in dump + caplog.text
        assert secret.replace("-", "") not in dump

    # Nor can anything be worked out from the rows, without the key in the data folder.
    (server.settings.data / "secret.key").unlink()
    await server.restart()
    assert (await server.visitor().verify(email=ANNA, code=mail.code)).status_code == 422
    assert (await ben.read(f"{resource(route)}/sharing"))["links"][0]["url"] is None
    ok(await guest.redeem(secrets[1]))


async def test_a_mail_server_that_hangs_holds_up_no_answer(server):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        await server.restart(smtp_url=f"smtp://127.0.0.1:{silent.getsockname()[1]}")
        async with asyncio.timeout(PATIENCE):
            await ask(server)
            await ask(server, "ben@example.org")
        assert len(server.sql("SELECT * FROM jobs")) == 2


@pytest.mark.parametrize(
    "setting", [{"smtp_url": "mail.example.org"}, {"smtp_url": "smtp://a:secret@b:c"}, {"mail_from": "walks"}]
)
def test_a_wrong_mail_setting_is_named_and_its_password_is_not(setting):
    with pytest.raises(SetupError, match=next(iter(setting)).upper()) as error:
        Postman(Settings(**setting), None)
    assert "secret" not in str(error.value)


async def deliver(title="Weg", **settings):
    facts = {"inviter": "Ben", "inviter_email": "ben@example.org", "title": title, "link": ""}
    letter = Letter(to=ANNA, language="de", template="invitation_editor", origin="", facts=facts)
    await Postman(Settings(**settings), None).deliver(letter)


async def test_long_and_awkward_names_and_subjects_arrive_as_they_are():
    with mailbox() as box:
        for name in (
            "Heritage Society of Upper Slaughter, Lower Slaughter, and Surroundings: Walks (North), Ltd.",
            'Heimat- und Geschichtsverein Großmühlingen, Abteilung Hörspaziergänge; "Süd" <e.V.>',
            "Mühle 🌾 der 水车 Straßenbahnhaltestellenüberdachung 🌾 Mühle Weg",
            "Two\nlines",
        ):
            line = name.replace("\n", " ")
            await deliver(line, name=name, smtp_url=box.url)
            mail = await box.next(ANNA)
            [sender] = mail.message["From"].addresses
            assert (sender.display_name, sender.addr_spec) == (line, "trailkeep@localhost")
            assert mail.subject == f"Ben lädt dich ein, an „{line}“ mitzuarbeiten"


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
async def test_a_provider_gets_its_password_encrypted_and_its_user_as_the_sender(
    scheme, tmp_path, monkeypatch
):
    certificate, key = self_signed(tmp_path)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    tls = (
        {"tls_context": context} if scheme == "smtp" else {"ssl_context": context, "auth_require_tls": False}
    )

    def check(*arguments):
        return AuthResult(success=arguments[-1] == (b"walks@example.org", "pä@ss".encode()), handled=False)

    with mailbox(authenticator=check, auth_required=True, **tls) as box:
        url = box.url.replace("smtp://", f"{scheme}://walks%40example.org:p%C3%A4%40ss@")
        await deliver(smtp_url=url)
        monkeypatch.setattr("trailkeep.mail.smtp._LOOPBACK", ())  # As if it were on another machine.
        with pytest.raises(Exception, match="CERTIFICATE_VERIFY_FAILED"):
            await deliver(smtp_url=url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        await deliver(smtp_url=url)
        assert [mail.sender for mail in box.unread] == ["walks@example.org"] * 2


async def test_mail_never_leaves_this_machine_unencrypted(monkeypatch):
    monkeypatch.setattr("trailkeep.mail.smtp._LOOPBACK", ())
    with mailbox() as box, pytest.raises(SMTPException, match="STARTTLS"):
        await deliver(smtp_url=box.url)
