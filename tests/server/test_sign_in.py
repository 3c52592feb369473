"""A token for each device, links that work once, and recovery phrases."""

import asyncio
import itertools

import pytest

from battleship.protocol.errors import TooFast
from battleship.server import address, scheduler
from battleship.server.players import devices, phrases
from battleship.store import page
from battleship.store.devices import LINK_LASTS, MOST_DEVICES
from tests.harness import PATIENCE, on_both_stores
from tests.store.databases import admin, run_sql

WRONG = "zebra zebra zebra zebra zebra"


async def secret_from(talker, command):
    return (await talker.ask(command, command)).split()[2]


async def token_for(server, secret, name="ann"):
    return (await (await server.talker()).ask(f"SIGNIN {name} {secret}", "TOKEN")).split()[2]


async def refusal(server, line):
    return await (await server.talker()).refusal(line)


async def works(server, token, name="ann"):
    talker = await server.talker()
    answer = await talker.ask(f"HELLO {name} {token}", "WELCOME", "ERROR bad-token")
    return answer.startswith("WELCOME")


async def follower(server, token, name="ann"):
    talker = await server.talker()
    await talker.ask(f"STATUS {name} {token}", "STATUS")
    return talker


@on_both_stores
async def test_a_link_works_once_and_leaves_the_first_device_signed_in(server):
    ann = await server.talker("ann")
    secret = await secret_from(ann, "LINK")
    assert await refusal(server, f"STATUS ann {secret}") == "bad-token"
    racers = [await server.talker() for _ in range(4)]
    answers = await asyncio.gather(
        *(each.ask(f"SIGNIN ANN {secret}", "TOKEN", "ERROR bad-token") for each in racers)
    )
    [token] = [answer.split()[2] for answer in answers if answer.startswith("TOKEN ann ")]
    assert await ann.ask("DEVICES", "DEVICES") == f"DEVICES 2 {MOST_DEVICES} no no"
    assert token != ann.token
    assert await works(server, token)


@on_both_stores
async def test_a_link_ends_with_time_with_a_newer_one_and_with_its_device(serve, clock):
    server = await serve(clock)
    ann = await server.talker("ann")
    lapsed = await secret_from(ann, "LINK")
    clock.jump(LINK_LASTS / 1000)
    assert not await works(server, lapsed)
    replaced, last = [await secret_from(ann, "LINK") for _ in range(2)]
    assert not await works(server, replaced)
    await ann.ask("SIGNOUT", "SIGNEDOUT")
    assert not await works(server, last)


@on_both_stores
async def test_signing_out_ends_that_devices_connections_and_no_others(server):
    ann = await server.talker("ann")
    phone = await follower(server, await token_for(server, await secret_from(ann, "LINK")))
    other_tab = await follower(server, ann.token)
    await ann.ask("SIGNOUT", "SIGNEDOUT")
    for tab in (ann, other_tab):
        await tab.expect("BYE signed-out")
    assert not await works(server, ann.token)
    await phone.ask("DEVICES", "DEVICES 1 ")


async def test_a_guest_and_a_banned_player_can_sign_out(server, database):
    guest, ann = await server.talker(), await server.talker("ann")
    _, name, token = (await guest.ask("HELLO", "WELCOME")).split()
    assert await guest.refusal("PHRASE") == "not-allowed"
    await guest.ask("SIGNOUT", "SIGNEDOUT")
    assert not await works(server, token, name)
    await admin(database, "ban", "ann")
    for _ in range(2):
        await (await server.talker()).ask(f"SIGNOUT ann {ann.token}", "SIGNEDOUT")
    await admin(database, "unban", "ann")
    assert not await works(server, ann.token)


async def test_nobody_signs_out_a_device_without_its_token(server):
    ann, bob = await server.people("ann bob")
    await bob.ask(f"SIGNOUT ann {bob.token}", "SIGNEDOUT")
    for each in (ann, bob):
        await each.ask("DEVICES", "DEVICES 1 ")
    for line in ("SIGNOUT", "SIGNOUT OTHERS", "LINK", "PHRASE", "DEVICES"):
        assert await refusal(server, line) == "hello-first"


@on_both_stores
async def test_a_device_that_was_left_signed_in_is_signed_out_from_another(server):
    ann = await server.talker("ann")
    at_school = await follower(server, await token_for(server, ann.token))
    await ann.ask("SIGNOUT others", "DEVICES 1 ")
    await at_school.expect("BYE signed-out")


@on_both_stores
async def test_the_device_that_has_gone_longest_unused_gives_way(serve, clock):
    server = await serve(clock)
    first = (await server.talker("ann")).token
    tokens = []
    for _ in range(MOST_DEVICES):
        clock.jump(7200)
        assert await works(server, first)
        tokens.append(await token_for(server, first))
    assert [await works(server, each) for each in (tokens[0], tokens[1], first)] == [0, 1, 1]


@on_both_stores
async def test_a_shared_token_lasts_until_a_device_that_came_by_it_signs_out(server, database):
    shared = (await server.talker("ann")).token
    await run_sql(database, "UPDATE devices SET shared = 1")
    *_, phone, at_school = [await token_for(server, shared) for _ in range(MOST_DEVICES + 1)]
    assert await works(server, shared)
    leaving = await follower(server, at_school)
    await leaving.ask("DEVICES", f"DEVICES {MOST_DEVICES} {MOST_DEVICES} no yes")
    await leaving.ask("SIGNOUT", "SIGNEDOUT")
    assert (await works(server, shared), await works(server, phone)) == (False, True)


@on_both_stores
async def test_a_phrase_brings_a_name_back_however_it_is_typed(server, database):
    ann = await server.talker("ann")
    old, phrase = [await secret_from(ann, "PHRASE") for _ in range(2)]
    await ann.ask("SIGNOUT", "SIGNEDOUT")
    await admin(database, "rename", "ann", "anna")
    assert await refusal(server, f"SIGNIN anna {old}") == "bad-phrase"
    for typed in (phrase, phrase.replace("-", "  ").title() + ".", phrase.replace("-", ", ")):
        assert await works(server, await token_for(server, typed))
    [(stored,)] = await run_sql(database, "SELECT phrase FROM players")
    assert stored.startswith("scrypt$")
    assert phrase not in stored


async def test_a_refusal_says_what_is_wrong_with_a_phrase(server):
    await server.talker("ann")
    stranger = await server.talker()
    for typed, why in {
        "ann zebra zebra": "has 5 words, not 2",
        "ann zebra zebra zebar zebra zebra": "word 3 is in no recovery phrase",
        f"ann {WRONG}": "ann has no recovery phrase",
        f"eve {WRONG}": "nobody has the name eve",
        "ann 12ab": "that is not the token of ann",
        "ann": "write SIGNIN name phrase",
    }.items():
        assert why in await stranger.ask(f"SIGNIN {typed}", "ERROR")


@on_both_stores
@pytest.mark.parametrize("act", ["link", "reset-token"])
async def test_giving_a_name_back_closes_every_way_in_that_a_thief_made(server, database, act):
    thief = await server.talker("ann")
    phrase, link = await secret_from(thief, "PHRASE"), await secret_from(thief, "LINK")
    given = (await admin(database, act, "ann"))[1].strip().rpartition("/")[2]
    assert await works(server, given)
    assert await refusal(server, f"SIGNIN ann {phrase}") == "bad-phrase"
    assert (await works(server, link), await works(server, thief.token)) == (False, False)


async def test_wrong_guesses_are_refused_but_not_the_right_phrase(server, monkeypatch):
    monkeypatch.setattr(phrases, "new_phrase", lambda: "otter-zebra-zebra-zebra-zebra")
    phrase = await secret_from(await server.talker("ann"), "PHRASE")
    allowed = phrases.WRONG_BY_NAME_AND_WORD
    answers = [await refusal(server, f"SIGNIN ann {WRONG}") for _ in range(allowed + 1)]
    assert answers == ["bad-phrase"] * allowed + ["rate-limit"]
    assert await works(server, await token_for(server, phrase))


def test_strangers_at_many_addresses_cannot_use_up_the_owners_tries():
    guesses, addresses = phrases.Guesses(), map(str, itertools.count())
    for word in phrases.words():
        for _ in range(phrases.WRONG_BY_NAME_AND_WORD):
            guesses.count(next(addresses), "ann", word)
    for _ in range(phrases.WRONG_BY_ADDRESS_AND_NAME):
        guesses.count("home", "ann", "otter")
    with pytest.raises(TooFast, match="for that name"):
        guesses.count("home", "ann", "zebra")


def test_one_address_cannot_go_from_name_to_name():
    guesses = phrases.Guesses()
    for number in range(phrases.WRONG_AT_ONCE):
        guesses.count("here", f"p{number}", "otter")
    with pytest.raises(TooFast, match="from your address"):
        guesses.count("here", "ann", "otter")
    assert guesses.count("there", "ann", "otter")


async def test_a_name_cannot_ask_for_phrases_without_end(server):
    ann = await server.talker("ann")
    made = {await secret_from(ann, "PHRASE") for _ in range(devices.PHRASES_AN_HOUR)}
    assert (len(made), await ann.refusal("PHRASE")) == (devices.PHRASES_AN_HOUR, "rate-limit")


def test_a_phrase_has_45_bits():
    assert len(set(phrases.words())) ** phrases.WORDS_IN_PHRASE == 2**45


@on_both_stores
async def test_the_operators_link_has_the_address_that_the_server_gives_out(
    serve, database, monkeypatch
):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.01)
    server = await serve(web_port=0)
    await server.talker("ann")
    port = server.ports["web"]
    assert (await admin(database, "link", "ann"))[1].startswith(f"http://127.0.0.1:{port}/#/sign-")
    monkeypatch.setattr(address, "public_host", lambda settings: "club.example")
    async with asyncio.timeout(PATIENCE):
        while "club" not in await page.saved_address(server.store):
            await asyncio.sleep(0.01)
    assert (await admin(database, "link", "ann"))[1].startswith(f"http://club.example:{port}/#/")
