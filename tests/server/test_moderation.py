import pytest

from battleship.server import scheduler
from battleship.store.acts import LINK_LASTS
from tests.harness import on_both_stores
from tests.harness.players import resign_after_a_shot_each, seat_at_one_game
from tests.harness.tournaments import TINY, describe, open_with, rows
from tests.store.databases import admin

pytestmark = on_both_stores


@pytest.fixture(autouse=True)
def quick_sweeps(monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)


@pytest.fixture
def operator(database):
    async def run(*words):
        status, output = await admin(database, *words)
        assert status == 0, output
        return output.strip()

    return run


async def moderator_of(server, operator):
    mod = await server.talker("mod")
    await operator("promote", "mod")
    assert await mod.expect("ACCOUNT") == "ACCOUNT yes no"
    return mod


async def test_a_silenced_player_plays_on_and_what_they_said_is_not_repeated(server, operator):
    alice, _ = players = await server.people()
    code = await seat_at_one_game(players)
    await alice.ask("SAY something rude", "CHAT")
    assert await operator("silence", "ALICE") == "alice can play, but not chat."
    assert await alice.expect("ACCOUNT") == "ACCOUNT no yes"
    assert await alice.refusal("SAY more") == "no-chat"
    await alice.ask("PLACE RANDOM", "PLACED")
    alice = await server.again(alice)
    assert await alice.refusal("SAY more") == "no-chat"
    watcher = await server.talker()
    await watcher.ask(f"WATCH {code}", "PLACING")
    assert not [line for line in await watcher.drain() if "rude" in line]
    await operator("unsilence", "alice")
    await alice.expect("ACCOUNT no no")
    await alice.ask("SAY sorry", "CHAT")


async def test_a_ban_ends_every_connection_of_the_name_until_it_is_lifted(server, operator):
    alice, tab = await server.talker("alice"), await server.talker()
    await tab.ask(f"STATUS alice {alice.token}", "STATUS")
    await alice.ask("RAW vs=easy", "Board request")
    await operator("ban", "alice")
    await tab.expect("BYE banned")
    while await alice.line():
        pass
    for verb in ("HELLO", "STATUS"):
        assert await (await server.talker()).refusal(f"{verb} alice {alice.token}") == "banned"
    await operator("unban", "alice")
    assert (await server.again(alice)).name == "alice"


async def test_a_ban_withdraws_the_names_invitations_and_open_games(server, operator):
    troll, kid = await server.people("troll kid")
    code = (await troll.ask("CREATE for=kid", "WAITING")).split()[1]
    await kid.expect("INVITED")
    await operator("ban", "troll")
    await kid.expect(f"CLOSED {code} withdrawn")
    assert await kid.refusal(f"JOIN {code}") == "not-found"
    assert await kid.refusal("CREATE for=troll") == "no-invitation"


async def test_a_banned_entrant_keeps_nobody_waiting(server, operator):
    code, organiser, [_, b] = await open_with(server, "a b", f"knockout {TINY}")
    await describe(organiser, code, "START")
    await operator("ban", "a")
    await b.expect(f"FINISHED {code} b")


async def test_a_reset_token_ends_the_connection_that_used_the_old_one(server, operator):
    alice = await server.talker("alice")
    alice.token = await operator("reset-token", "alice")
    await alice.expect("BYE signed-out")
    assert (await server.again(alice)).name == "alice"


async def test_a_rename_reaches_games_history_ranking_and_tournaments(server, operator):
    code, organiser, players = await open_with(server, "Rude bob", "swiss")
    rude, bob = players
    past = await seat_at_one_game(players, how="PLAY")
    await resign_after_a_shot_each(bob, rude)
    live = await seat_at_one_game(players)
    await rude.ask("SAY hello", "CHAT")
    assert await operator("rename", "rude", "Sailor") == "rude is now Sailor."
    await rude.expect(f"WELCOME Sailor {rude.token}")
    await bob.expect("RENAMED Rude Sailor")
    reader = await server.talker()
    for line in (
        "TOP",
        "HISTORY",
        f"REPLAY {past}",
        "LIST",
        "WHO",
        f"STANDINGS {code}",
        f"WATCH {live}",
    ):
        reader.send(line)
        answer = " ".join(await reader.drain())
        assert ("Sailor" in answer, "Rude" in answer) == (True, False), line
    assert await organiser.refusal("NAME Rude") == "illegal"
    assert await (await server.talker()).refusal("HELLO rude") == "name-taken"


@pytest.mark.parametrize("in_memory", [True, False])
async def test_a_rename_reaches_a_result_that_has_not_been_seen(server, operator, in_memory):
    rude, bob = players = await server.people("Rude bob")
    code = await seat_at_one_game(players)
    await bob.ask("QUIT", "BYE")
    await rude.ask("RESIGN", "OVER")
    if not in_memory:
        await rude.ask("CANCEL", "CANCELLED")
        assert not server.games.get(code)
    await operator("rename", "rude", "Sailor")
    await rude.expect("WELCOME Sailor")
    reader = await server.talker()
    for line in (f"STATUS bob {bob.token}", f"WATCH {code}", f"HELLO bob {bob.token}"):
        reader.send(line)
        answer = " ".join(await reader.drain())
        assert ("Sailor" in answer, "Rude" in answer) == (True, False), line


async def test_a_rename_is_news_only_to_those_whose_results_name_the_player(
    server, operator, monkeypatch
):
    readers = []
    for names in ("ann cy", "Rude bob"):
        loser, winner = players = await server.people(names)
        await seat_at_one_game(players)
        await winner.ask("QUIT", "BYE")
        await loser.ask("RESIGN", "OVER")
        readers.append(await server.talker())
        await readers[-1].ask(f"STATUS {winner.name} {winner.token}", "STATUS")
    read, rows_of = [], server.store.seats.of
    monkeypatch.setattr(server.store.seats, "of", lambda key: read.append(key) or rows_of(key))
    for old, new in (("rude", "Sailor"), ("Sailor", "Captain")):
        await operator("rename", old, new)
        assert new in await readers[1].expect("YOURS")
    assert "bob" in read
    assert "cy" not in read


async def test_a_cheat_leaves_the_ranking_and_the_others_move_up(server, operator):
    alice, bob = players = await server.people()
    await seat_at_one_game(players, how="PLAY")
    await resign_after_a_shot_each(bob, alice)
    reader = await server.client()
    await operator("unrank", "alice")
    assert [(rank.place, rank.player) for rank in await reader.top()] == [(1, "bob")]
    cheat, other = await reader.record("alice"), await reader.record("bob")
    assert (cheat.place, cheat.rating, other.place) == (None, None, 1)
    await operator("rerank", "alice")
    assert [rank.player for rank in await reader.top()] == ["alice", "bob"]


async def test_a_sign_in_link_works_once_and_signs_the_other_devices_out(server, operator):
    alice = await server.talker("Zoë")
    page, _, secret = (await operator("link", "zoë")).rpartition("/")
    assert page == "http://127.0.0.1:4080/#/sign-in/Zo%C3%AB"
    assert await (await server.talker()).refusal(f"STATUS Zoë {secret}") == "bad-token"
    found = await server.talker("Zoë", secret)
    await alice.expect("BYE")
    assert found.token not in (secret, alice.token)
    for used in (secret, alice.token):
        assert await (await server.talker()).refusal(f"HELLO Zoë {used}") == "bad-token"
    assert (await server.again(found)).name == "Zoë"


async def test_a_sign_in_link_lapses(serve, clock, operator):
    server = await serve(clock)
    await server.talker("alice")
    secret = (
        await (await moderator_of(server, operator)).ask("MODERATE link alice", "LINK")
    ).split()[2]
    clock.jump(LINK_LASTS / 1000)
    assert "lapsed" in await (await server.talker()).ask(f"HELLO alice {secret}", "ERROR")


async def test_only_a_moderator_moderates_and_every_act_is_logged(server, operator, caplog):
    caplog.set_level("INFO")
    alice, nobody, mod = (
        await server.talker("alice"),
        await server.talker(),
        await moderator_of(server, operator),
    )
    for line in (
        "PLAYERS",
        "ACTS",
        "MODERATE ban mod",
        "MODERATE link mod",
        "MODERATE rename alice x",
    ):
        assert await alice.refusal(line) == "not-allowed"
        assert await nobody.refusal(line) == "hello-first"
    assert await mod.refusal("MODERATE promote alice") == "malformed"
    assert await mod.refusal("MODERATE link mod") == "not-allowed"
    assert await mod.ask("MODERATE rename alice MOD", "ERROR") == "ERROR name-taken MOD is taken"
    for _ in range(2):
        assert (await mod.ask("MODERATE silence alice", "PLAYER")).endswith(" 0 yes silenced")
    await mod.ask("MODERATE rename alice Al", "PLAYER Al")
    assert [(act.by, act.act, act.player, act.detail) for act in await rows(mod, "ACTS")] == [
        ("mod", "rename", "Al", "from alice"),
        ("mod", "silence", "Al", ""),
        (None, "promote", "mod", ""),
    ]
    assert "mod: silence alice" in caplog.text
    assert "from alice" in await operator("acts")
    for search, names in {"LIC": ["Al"], "silenced": ["Al"], "%": [], "skip=1": ["alice"]}.items():
        assert len(await rows(mod, f"PLAYERS {search}")) == len(names), search
    assert (await operator("players", "moderator")).splitlines()[1].split()[::3] == [
        "mod",
        "moderator",
    ]
    await operator("demote", "mod")
    assert await mod.refusal("MODERATE ban Al") == "not-allowed"


async def test_a_moderator_can_end_another_hosts_tournament_but_not_run_it(server, operator):
    code, _, _ = await open_with(server, "a b", "swiss")
    mod = await moderator_of(server, operator)
    assert await mod.refusal(f"START {code}") == "not-allowed"
    assert (await describe(mod, code, "FINISH")).state == "cancelled"


async def test_a_club_password_closes_every_command_and_the_raw_port(serve):
    server = await serve(password="caf\u00e9 noir", commands_per_second=1000)
    talker = await server.talker()
    assert (talker.heard[0], "raw" in server.ports) == ("BATTLESHIP 1 password", False)
    for line in ("HELLO ann", "TOP", "LIST", "WATCH X", "STANDINGS X", "RAW", "FIRE A0"):
        assert await talker.refusal(line) == "password-first"
    assert await talker.refusal("PASSWORD cafe noir") == "bad-password"
    await talker.ask("PASSWORD cafe\u0301  noir ", "ADMITTED")
    await talker.ask("HELLO ann", "WELCOME")


async def test_chat_can_be_switched_off_with_what_was_said_before(server):
    players = await server.people()
    await seat_at_one_game(players)
    await players[0].ask("SAY hello", "CHAT")
    await server.stop()
    server.settings["chat"] = False
    await server.start()
    bob = await server.again(players[1])
    assert await bob.refusal("SAY hello") == "no-chat"
    assert bob.heard[0] == "BATTLESHIP 1 no-chat"
    assert not [line for line in bob.heard if line.startswith("SAID")]
