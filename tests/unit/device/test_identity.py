import asyncio

import pytest

from tests.mail import mailbox
from tests.unit.device.network import CHANGES, SAVE, lose_answer, lose_request, overtaken_by
from tests.unit.device.rescuing import carry_over, write_rescue
from tests.unit.device.signing import BEN, CLEO, Post, stored_text
from tests.unit.device.world import Phone, Window, refusal
from tests.unit.server.files import digest, photo
from tests.unit.server.harness import CODE, OTHER_CODE
from trailkeep_core.accounts import Farewell, Proof
from trailkeep_core.moments import Clues
from trailkeep_device.tray import Dropped

pytestmark = pytest.mark.anyio

VERIFY = "POST /api/auth/verify"


@pytest.fixture(scope="module")
def box():
    with mailbox() as box:
        yield box


@pytest.fixture
async def post(server, box):
    await server.restart(smtp_url=box.url)
    return Post(server, box)


@pytest.fixture
async def account(post, ben):
    """Ben, signed in."""
    await post.sign_in(ben, BEN)
    return ben


async def me(window):
    return (await window.status()).profile.me


async def texts(window):
    return [change.content.text for change in await window.outbox()]


async def drop_into_tray(window, route, body):
    window.storage.stage(digest(body), body)
    clues = Clues(name="Steg.jpg", modified_at=0)
    file = Dropped(
        sha256=digest(body), kind="photo", clues=clues, position=None, duration_s=None, thumbnail=None
    )
    await window.add_to_tray(route, file, {digest(body): len(body)})


async def test_a_guests_unsent_work_goes_with_them_into_the_account(post, walk, ben):
    await ben.change(*walk.at, text="Grün")
    assert (await post.sign_in(ben, BEN)).is_new
    assert (await ben.outcomes(), await walk.values("text")) == ([None], ["Grün"])


async def test_a_code_works_as_people_paste_it_and_half_a_code_costs_no_try(post, anna):
    code = (await post.mail(anna, BEN)).code
    assert (await refusal(anna.sign_in(Proof(email=BEN, code=code[:5])))).code == "mail_code_wrong"
    assert anna.link.seen(VERIFY) == []
    await anna.sign_in(Proof(email=BEN, code=f"Code: {code[:3]}\u00a0{code[3:]} (15 min)\n"))
    assert (await me(anna)).email == BEN


async def test_copies_go_when_the_session_ends_elsewhere_and_local_drafts_stay(post, walk, account):
    draft = await account.create_draft("Bärenweg")
    await account.save(*walk.at, photos=[photo()])
    await post.sign_out_everywhere(BEN)
    await account.catch_up()
    assert [card.id for card in await account.routes()] == [draft]
    assert (account.disk.files, await account.has_work_put_away()) == ({}, False)
    assert walk.route not in stored_text(account) and BEN not in stored_text(account)


async def test_unsent_work_is_put_away_from_everyone_else_and_comes_back_whole(post, walk, account):
    change = await account.change(*walk.at, text="Grün", photos=[photo()])
    await drop_into_tray(account, walk.route, b"im Korb")
    form = await account.new_station(walk.route, "Steg", None)
    account.disk.takes[await account.begin_take(form.id)] = [b"Ton"]
    await post.sign_out_everywhere(BEN)
    await account.catch_up()
    window = await account.crash()
    await window.tidy()
    await window.sweep_files()
    assert await window.has_work_put_away()
    assert (await window.routes(), await window.outbox(), await window.trays()) == ([], [], [])
    manifest, files = write_rescue(window.disk)
    assert (walk.route in manifest, files) == (False, {})

    await post.sign_in(window, CLEO)
    await window.join(CODE)
    assert (await window.outcomes(), await walk.values("text")) == ([], ["Alt"])
    await window.finish()

    await post.sign_in(window, BEN)
    await window.catch_up()
    assert not await window.has_work_put_away()
    assert sorted(len(each.content.recordings) for each in await window.outbox()) == [0, 1]
    assert len(await window.trays()) == 1 and digest(b"im Korb") in window.disk.files
    assert await window.outcomes([change]) == [None]
    assert (await walk.values("text"), window.link.uploaded()) == (["Grün"], len(photo()))


async def test_work_that_is_put_away_can_be_discarded_with_its_files(post, walk, account):
    await account.change(*walk.at, photos=[photo()])
    await post.sign_out_everywhere(BEN)
    await account.catch_up()
    await account.discard_work_put_away()
    assert (account.disk.files, walk.route in stored_text(account)) == ({}, False)


async def test_input_that_reaches_a_form_after_the_session_ended_is_put_away_too(post, walk, account):
    form = await account.open_form(*walk.at)
    await post.sign_out_everywhere(BEN)
    await account.sibling().catch_up()
    assert not await account.has_work_put_away()
    await account.type(form, text="Letztes Wort")
    await account.close_form(form.id)
    assert await texts(account) == []
    await post.sign_in(account, BEN)
    assert await texts(account) == ["Letztes Wort"]


async def test_a_form_that_was_only_open_leaves_nothing_behind(post, walk, account):
    form = await account.open_form(*walk.at)
    await post.sign_out_everywhere(BEN)
    await account.catch_up()
    await account.close_form(form.id)
    await account.tidy()
    assert walk.route not in stored_text(account)


async def test_input_that_storage_refused_follows_what_another_window_puts_away(post, walk, account):
    form = await account.open_form(*walk.at)
    account.disk.fill()
    assert await account.type(form, text="Nur im Speicher", photos=[photo()])
    account.disk.make_room()
    await post.sign_out_everywhere(BEN)
    await account.sibling().catch_up()
    assert (await account.routes(), await me(account)) == ([], None)
    await account.tidy()
    window = await account.crash()
    await post.sign_in(window, BEN)
    assert (await window.outcomes(), await walk.values("text")) == ([None], ["Nur im Speicher"])


async def test_work_that_a_rescue_file_brought_back_meanwhile_is_not_doubled(post, walk, account):
    await account.change(*walk.at, text="Grün")
    rescued = write_rescue(account.disk)
    await post.sign_out_everywhere(BEN)
    await account.catch_up()
    await carry_over(account.device, *rescued)
    await post.sign_in(account, BEN)
    assert await texts(account) == ["Grün"]


async def test_a_late_answer_is_not_stored_for_the_next_person(walk, anna, ben):
    await ben.delete_route(walk.route)
    ben.link.once(CHANGES, overtaken_by(ben.sibling().finish))
    assert (await refusal(ben.refresh(walk.route))).code == "identity_changed"
    assert walk.route not in stored_text(ben)


async def test_a_send_that_waited_for_signal_does_not_go_out_as_the_next_person(post, walk, account):
    await account.add(walk.route, text="Grün")
    account.link.online = False
    sending = await account.until_waiting(account.send())
    account.link.online = True
    other = account.sibling()
    await post.sign_out_everywhere(BEN)
    await post.sign_in(other, CLEO)
    await other.join(CODE)
    await account.regain_signal()
    await asyncio.gather(sending, return_exceptions=True)
    assert (await walk.values("text"), account.link.seen(SAVE)) == (["Alt"], [])
    assert await other.has_work_put_away()


async def test_an_accounts_queued_route_does_not_go_up_as_a_new_guests(server, post, account):
    draft = await account.create_draft("Bärenweg")
    account.link.once("PUT /api/routes/[^/]+", lose_request, then_offline=True)
    starting = await account.until_waiting(account.start_group(draft, OTHER_CODE))
    await account.stop_sending()
    await starting
    await account.regain_signal()
    await post.sign_out_everywhere(BEN)
    users = server.sql("SELECT id FROM users")
    await asyncio.gather(account.send(), return_exceptions=True)
    assert (server.sql("SELECT id FROM users"), len(server.sql("SELECT id FROM routes"))) == (users, 1)


async def test_another_account_cannot_sign_in_over_unsent_work_and_its_link_stays_good(post, walk, account):
    change = await account.change(*walk.at, text="Grün")
    proof = Proof(token=(await post.mail(account, CLEO)).token)
    assert (await refusal(account.sign_in(proof))).code == "finish_first"
    await account.discard(change)
    await account.sign_in(proof)
    assert ((await me(account)).email, await account.routes()) == (CLEO, [])


async def test_after_a_sign_in_whose_answer_was_lost_nothing_goes_out_before_a_look(post, walk, account):
    proof = Proof(token=(await post.mail(account, CLEO)).token)
    account.link.once(VERIFY, lose_answer)
    assert (await refusal(account.sign_in(proof))).code == "offline"
    window = await account.crash()
    await window.add(walk.route, text="Von Ben")
    await asyncio.gather(window.send(), return_exceptions=True)
    assert (window.link.seen(SAVE), (await me(window)).email) == ([], CLEO)
    assert await window.has_work_put_away()


@pytest.mark.parametrize("account_is_in_backup", [True, False])
async def test_an_account_whose_session_a_restore_took_gets_the_lost_saves_back(
    server, post, walk, ben, backups, account_is_in_backup
):
    if account_is_in_backup:
        await post.sign_in(ben, BEN)
    await backups.take()
    laptop = Window(Phone(server, "Laptop"))
    await post.sign_in(laptop, BEN)
    await laptop.join(CODE)
    await laptop.save(*walk.at, text="Grün")
    await backups.restore()
    await laptop.catch_up()
    assert (await laptop.routes(), await laptop.has_work_put_away()) == ([], True)
    await post.sign_in(laptop, BEN)
    await laptop.catch_up()
    assert await texts(laptop) == ["Grün"]


async def test_a_guest_whom_a_restore_took_brings_their_work_into_an_account(server, post, walk, backups):
    await backups.take()
    cleo = Window(Phone(server, "Cleo"))
    await cleo.join(CODE)
    await cleo.change(*walk.at, text="Blau")
    await backups.restore()
    await post.sign_in(cleo, CLEO)
    assert await texts(cleo) == ["Blau"]


async def test_a_guest_without_a_cookie_keeps_seeing_their_work_until_the_key_is_used(post, walk, ben):
    key = await ben.make_recovery_key()
    await ben.change(*walk.at, text="Grün")
    ben.link.browser.cookies.clear()
    await ben.catch_up()
    for attempt in (ben.join(CODE), post.sign_in(ben, CLEO)):
        assert (await refusal(attempt)).code == "finish_first"
    await ben.catch_up()
    assert (await texts(ben), await me(ben)) == (["Grün"], None)
    await ben.recover(key.url)
    await ben.catch_up()
    assert (await ben.outcomes(), await walk.values("text")) == ([None], ["Grün"])


async def test_a_guest_without_a_cookie_does_not_lose_their_own_route_by_signing_in(post, walk, anna):
    anna.link.browser.cookies.clear()
    await anna.catch_up()
    for attempt in (post.sign_in(anna, CLEO), anna.join(CODE)):
        assert (await refusal(attempt)).code == "finish_first"
    assert len((await anna.route(walk.route)).stations) == 1
    assert (await anna.belongings()).routes == 1
    await anna.finish()
    assert (await post.sign_in(anna, CLEO)).is_new


async def test_a_guest_without_a_cookie_and_with_nothing_to_lose_stands_in_nobodys_way(post, walk, ben):
    ben.link.browser.cookies.clear()
    await ben.catch_up()
    await post.sign_in(ben, CLEO)
    assert await ben.routes() == []


async def test_such_a_guest_joins_again_at_the_first_try(walk, ben):
    ben.link.browser.cookies.clear()
    await ben.catch_up()
    assert await ben.join(CODE) == walk.route


async def test_finishing_clears_everything_and_does_not_bring_the_guest_back(walk, account):
    await account.add(await account.create_draft("Bärenweg"), photos=[photo()])
    await account.change(*walk.at, text="Grün")
    await drop_into_tray(account, walk.route, b"im Korb")
    form = await account.sibling().new_station(walk.route, "Steg", None)
    account.disk.takes[await account.begin_take(form.id)] = [b"Ton"]
    await account.finish()
    assert (list(account.disk.records), account.disk.files, account.disk.takes) == (
        [("profile", "only")],
        {},
        {},
    )
    assert BEN not in stored_text(account)
    assert await account.link.browser.read("/api/me") is None


async def test_a_sign_out_with_no_signal_goes_first_even_after_a_restart(walk, ben):
    earlier = await me(ben)
    ben.link.online = False
    await ben.finish()
    assert await ben.routes() == []
    window = await ben.crash()
    window.link.online, window.link.delivered = True, []
    assert (await refusal(window.refresh(walk.route))).code == "not_found"
    assert window.link.seen(".*")[0].path == "/api/auth/session"
    await window.join(CODE)
    assert (await me(window)).id != earlier.id


async def test_finishing_waits_for_input_that_only_another_window_has(walk, ben):
    form = await ben.open_form(*walk.at)
    ben.disk.fill()
    await ben.type(form, text="Nur im Speicher " * 20)
    assert (await refusal(ben.sibling().finish())).code == "open_elsewhere"
    await ben.finish()
    assert "Speicher" not in stored_text(ben) + repr(await ben.unkept_records())


async def test_finishing_says_so_if_storage_refuses_and_leaves_all_as_it_was(walk, ben):
    await ben.change(*walk.at, text="Grün")
    ben.disk.quota = 0
    assert (await refusal(ben.finish())).code == "storage_full"
    ben.disk.make_room()
    assert (await ben.outcomes(), await walk.values("text")) == ([None], ["Grün"])


async def test_deleting_the_account_hands_a_route_on_and_leaves_only_local_drafts(post, walk, anna, ben):
    await post.sign_in(anna, CLEO)
    [holding] = await anna.holdings()
    await anna.delete_account(Farewell({holding.id: holding.editors[0].id}))
    await ben.catch_up()
    assert [card.place for card in await anna.routes()] == ["local"]
    assert (await ben.route(walk.route)).card.mine
