import asyncio
import csv

import pytest

from battleship.protocol.parsing import parse_message
from battleship.protocol.tournaments import Offers, Story
from battleship.server import scheduler
from battleship.server.players.moderation import Moderation
from battleship.tournament.state import Tournament
from tests.harness import eventually, on_both_stores
from tests.harness.players import open_fire, resign_after_a_shot_each, take_turn
from tests.harness.tournaments import (
    TINY,
    TINY_FLEET,
    all_play,
    check_against_history,
    describe,
    host,
    open_with,
    play_on,
    points,
    rows,
)

pytestmark = on_both_stores


@pytest.fixture
async def server(serve, clock, monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)
    return await serve(clock, commands_per_second=1000)


async def until_state(talker, code, state):
    await talker.ask(f"FOLLOW {code}", "FOLLOWING")
    seen = len(talker.heard)
    while (tournament := await describe(talker, code)).state != state:
        if f"CHANGED {code}" not in talker.heard[seen:]:
            await talker.expect("CHANGED")
        seen = len(talker.heard)
    return tournament


@pytest.mark.parametrize(
    ("settings", "games"), [("swiss rounds=4", 8), ("round-robin games=3", 20), ("knockout", 4)]
)
async def test_bots_need_only_enter(server, settings, games):
    code, organiser, bots = await open_with(server, "e d c b a", f"{settings} pause=0 {TINY}")
    assert (await describe(organiser, code, "START")).state == "playing"
    assert await all_play(bots) == [f"FINISHED {code} a"] * 5
    pairings = await check_against_history(server, code)
    assert sum(len(pairing.games) for pairing in pairings) == games
    table = await rows(await server.talker(), f"STANDINGS {code}")
    places = [1, 2, 3, 3 if settings == "knockout" else 4, 5]
    assert ([row.place for row in table], table[0].player) == (places, "a")


async def test_only_a_named_host_opens_one_and_only_the_host_runs_it(server):
    code, organiser, [ann] = await open_with(server, "ann", "swiss")
    guest, nobody = await server.talker(), await server.talker()
    await guest.ask("HELLO", "WELCOME")
    assert await guest.refusal("HOST swiss") == "not-allowed"
    for line in ("START {}", "HOLD {}", "FINISH {}", "REMOVE {} ann", "RESULT {} 1 ann wins"):
        assert await ann.refusal(line.format(code)) == "not-allowed"
        assert await nobody.refusal(line.format(code)) == "hello-first"
    assert "at least 2 entrants" in await organiser.ask(f"START {code}", "ERROR")
    assert (
        await ann.refusal("ENTER XXXXX") == await nobody.refusal("STANDINGS XXXXX") == "not-found"
    )
    for _ in range(4):
        await host(organiser, "knockout")
    assert f"FINISH {code} ends the oldest" in await organiser.ask("HOST swiss", "ERROR")


async def test_a_pause_shows_who_is_next_and_can_be_held_or_cut_short(server, clock):
    code, organiser, bots = await open_with(server, "a b c d", f"swiss pause=60 {TINY}")
    await organiser.ask(f"START {code}", "TOURNAMENT")
    await all_play(bots, "OVER")
    assert (await until_state(organiser, code, "pause")).seconds == 60
    coming = [row for row in await rows(organiser, f"PAIRINGS {code}") if row.state == "next"]
    await clock.advance(60)
    await all_play(bots, "OVER")
    played = await rows(organiser, f"PAIRINGS {code} round=2")
    assert [(row.first, row.second) for row in played] == [
        (row.first, row.second) for row in coming
    ]
    await until_state(organiser, code, "pause")
    assert (await describe(organiser, code, "HOLD")).seconds is None
    await clock.advance(600)
    await asyncio.sleep(3 * scheduler.TICK_SECONDS)
    assert (await describe(organiser, code)).round == 2
    assert (await describe(organiser, code, "START")).round == 3


async def test_a_bot_that_was_missed_plays_again_once_it_is_back_and_so_does_a_latecomer(
    server, clock
):
    code, organiser, [a, b] = await open_with(server, "a b", f"swiss rounds=2 wait=40 {TINY}")
    await a.ask("QUIT", "BYE")
    await organiser.ask(f"START {code}", "TOURNAMENT")
    assert await b.expect("ABSENT") == "ABSENT a no 40 yes -"
    await b.ask(f"PLACE {TINY_FLEET}", "PLACED")
    late = await server.people("c d")
    for each in late:
        await each.ask(f"ENTER {code}", "ENTERED")
    await clock.advance(40)
    await until_state(organiser, code, "pause")
    [forfeit] = await rows(organiser, f"PAIRINGS {code} round=1")
    assert (forfeit.state, forfeit.winner) == ("forfeit", "b")
    assert (forfeit.gone, forfeit.text) == (("a",), "b won by forfeit: a is away")
    a = await server.again(a)
    await a.expect(f"CLOSED {code} absent")
    while (await rows(organiser, f"PAIRINGS {code} round=1"))[0].gone:
        await asyncio.sleep(0.01)
    await clock.advance(30)
    await all_play([a, b, *late])
    assert await points(a, code) == {"a": 1, "b": 1, "c": 1, "d": 0}


async def test_whoever_wins_before_coming_is_not_told_of_a_lost_seat(server):
    code, organiser, [a, b] = await open_with(server, "a b", "knockout")
    await a.ask("QUIT", "BYE")
    await organiser.ask(f"START {code}", "TOURNAMENT")
    await b.expect("PLACING")
    await b.ask("RESIGN", "FINISHED")
    a = await server.again(a)
    await a.drain()
    assert [line for line in a.heard if line.startswith(("CLOSED", "FINISHED"))] == [
        f"FINISHED {code} a"
    ]


async def test_if_neither_comes_neither_scores_and_they_hear_the_end_at_hello(server, clock):
    code, organiser, bots = await open_with(server, "a b", "knockout wait=5")
    for bot in bots:
        await bot.ask("QUIT", "BYE")
    await organiser.ask(f"START {code}", "TOURNAMENT")
    await clock.advance(5)
    await until_state(organiser, code, "cancelled")
    assert await (await server.again(bots[0])).expect("FINISHED") == f"FINISHED {code} -"


async def test_a_phone_is_told_of_its_game_and_of_the_end_until_it_has_seen_them(server):
    code, organiser, [bot] = await open_with(server, "bot", f"knockout {TINY}")
    phone = await server.talker("ann", confirm=True)
    await phone.ask(f"ENTER {code}", "ENTERED")
    await phone.ask("STATUS", "STATUS")
    await organiser.ask(f"START {code}", "TOURNAMENT")
    _, game, *rest = (await phone.expect("YOURS")).split()
    assert rest[:3] == ["begun", "tournament", code]
    phone.send(f"JOIN {game}")
    await all_play([phone, bot])
    phone = await server.again(phone, confirm=True)
    await phone.expect(f"FINISHED {code} ann")
    await phone.ask(f"SEEN {code}", "SEEN")
    phone = await server.again(phone, confirm=True)
    assert not [line for line in await phone.drain() if line.startswith("FINISHED")]


async def test_an_entrant_in_another_game_is_seated_when_that_ends(server):
    code, organiser, [a, b] = await open_with(server, "a b", f"knockout {TINY}")
    await a.ask("PLAY vs=easy", "PLACING")
    await organiser.ask(f"START {code}", "TOURNAMENT")
    await b.expect("GAME")
    await a.ask("RESIGN", "OVER")
    assert "a,b" in (line := await a.expect("GAME")) or "b,a" in line


async def test_withdrawing_gives_up_the_game_and_one_can_come_back(server):
    code, organiser, bots = await open_with(server, "a b c d", f"round-robin pause=0 {TINY}")
    await describe(organiser, code, "START")
    await describe(organiser, code, "HOLD")
    for _ in range(2):
        assert await bots[0].ask(f"WITHDRAW {code}", "WITHDRAWN") == f"WITHDRAWN {code}"
    assert "OVER d left" in bots[0].heard
    await bots[0].ask(f"ENTER {code}", "ENTERED")
    assert await (await server.talker("late")).refusal(f"ENTER {code}") == "wrong-phase"
    await describe(organiser, code, "START")
    await all_play(bots)
    assert await points(organiser, code) == {"a": 2, "b": 2, "c": 1, "d": 1}


async def test_the_host_removes_corrects_and_ends_early(server):
    code, organiser, bots = await open_with(server, "a b c d e", f"swiss {TINY}")
    await describe(organiser, code, "REMOVE", "e")
    await bots[4].expect(f"CLOSED {code} removed -")
    assert "removed you" in await bots.pop().ask(f"ENTER {code}", "ERROR")
    await describe(organiser, code, "START")
    await all_play(bots, "OVER")
    await describe(organiser, code, "RESULT", "1 d wins")
    assert (await points(organiser, code))["d"] == 1
    await describe(organiser, code, "START")
    for bot in bots:
        await bot.expect("PLACING")
    await describe(organiser, code, "RESULT", "2 d wins")
    assert (await describe(organiser, code, "FINISH")).winner == "d"
    for bot in bots:
        await bot.expect(f"FINISHED {code} d")
        assert bot.heard.count("OVER - aborted") == 1
    winner = (await describe(organiser, code, "REMOVE", "d")).winner
    assert await bots[0].expect("FINISHED") == f"FINISHED {code} {winner}" != f"FINISHED {code} d"


@pytest.mark.parametrize("rules", ["clock=60", "clock=off"])
async def test_a_game_that_goes_on_too_long_is_lost_by_the_slower(server, clock, rules):
    code, organiser, bots = await open_with(server, "a b", f"knockout limit=100 wait=900 {rules}")
    await describe(organiser, code, "START")
    slow, quick = await open_fire([bot for bot in bots if await bot.expect("PLACING")])
    for row in range(5, 7):
        await clock.advance(45)
        await take_turn(slow, [quick], f"A{row}")
        await clock.advance(1)
        await take_turn(quick, [slow], f"A{row}")
    await take_turn(slow, [quick], "A7")
    assert "LIMIT 100 -" in slow.heard
    while not [line for line in quick.heard if line.startswith("LIMIT") and slow.name in line]:
        await quick.expect("LIMIT")
    await clock.advance(8)
    assert await slow.expect("OVER") == f"OVER {quick.name} timeout"


async def test_a_rated_knockout_is_seeded_by_rating(server):
    a, b, c = await server.people("a b c")
    await b.ask("PLAY", "WAITING")
    await c.ask("PLAY", "PLACING")
    await resign_after_a_shot_each(b, c)
    code = await host(a, "knockout rated")
    for each in (a, b, c):
        await each.ask(f"ENTER {code}", "ENTERED")
    await describe(a, code, "START")
    bye, game = await rows(await server.talker(), f"PAIRINGS {code}")
    assert (bye.first, bye.state) == ("c", "bye")
    assert await b.expect("RATED") == f"RATED {game.games[0]} yes"


async def test_spectators_are_not_heard_by_the_players_and_there_is_no_rematch(server):
    code, organiser, [a, b] = await open_with(server, "a b", f"knockout {TINY}")
    await describe(organiser, code, "START")
    [pairing] = await rows(organiser, f"PAIRINGS {code}")
    await organiser.ask(f"WATCH {pairing.games[0]}", "PLACING")
    await organiser.ask("SAY try A0", "CHAT")
    await all_play([a, b])
    assert not [line for line in a.heard if "try A0" in line]
    assert await a.refusal("REMATCH") == "no-rematch"


async def test_a_private_one_is_listed_for_its_own_people_and_past_ones_stay(server):
    private, organiser, [ann] = await open_with(server, "ann", "swiss private")
    public = await host(organiser, "knockout")
    await describe(organiser, public, "FINISH")
    await server.stop()
    await server.start()

    async def listed(talker, more=""):
        return [(row.code, row.state, row.you) for row in await rows(talker, f"TOURNAMENTS {more}")]

    assert await listed(await server.talker()) == [(public, "cancelled", ())]
    assert (await listed(await server.again(ann)))[1] == (private, "open", ("entered",))
    organiser = await server.again(organiser)
    assert await listed(organiser, f"before={public}") == [(private, "open", ("host",))]


async def test_one_that_its_host_has_forgotten_ends_by_itself(server, clock):
    code, _, [ann] = await open_with(server, "ann", "swiss")
    clock.jump(14 * 86_400)
    assert await play_on(ann) == f"FINISHED {code} -"


async def test_results_export_as_csv_under_the_names_of_today(server):
    code, organiser, [zoe] = await open_with(server, "Zoë", f"knockout {TINY}")
    guest = await server.talker()
    guest.name = (await guest.ask("HELLO", "WELCOME")).split()[1]
    await guest.ask(f"ENTER {code}", "ENTERED")
    await describe(organiser, code, "START")
    await all_play([zoe, guest])
    await guest.ask("NAME 李", "WELCOME")

    async def export(what):
        organiser.send(f"EXPORT {code} {what}")
        return list(csv.DictReader(line[4:] for line in (await organiser.until("END"))[:-1]))

    assert [(row["name"], row["points"]) for row in await export("")] == [("Zoë", "1"), ("李", "0")]
    [pairing] = await export("pairings")
    assert ({pairing["first"], pairing["second"]}, pairing["winner"]) == ({"Zoë", "李"}, "Zoë")


async def story(talker, code):
    """The sentences of OVERVIEW by topic, and what it offers."""
    talker.send(f"OVERVIEW {code}")
    lines = [parse_message(line) for line in await talker.until("END")]
    told = {line.topic: line.text for line in lines if isinstance(line, Story)}
    return told, next(line.verbs for line in lines if isinstance(line, Offers))


async def test_a_phone_that_was_missed_is_paired_only_when_it_says_that_it_is_back(server, clock):
    code, organiser, bots = await open_with(server, "a b c", f"swiss wait=5 {TINY}")
    phone = await server.talker("phone", confirm=True)
    await phone.ask(f"ENTER {code}", "ENTERED")
    await describe(organiser, code, "START")
    await all_play([bots[0], bots[2]], "OVER")
    await clock.advance(5)
    await phone.expect(f"CLOSED {code} absent")
    told, offers = await story(phone, code)
    assert (told["you"][:17], offers) == ("You missed a game", ("enter", "withdraw"))

    async def is_paired():
        coming = await rows(organiser, f"PAIRINGS {code} round=2")
        return any("phone" in (row.first, row.second) for row in coming)

    assert not await is_paired()
    await phone.ask(f"ENTER {code}", "ENTERED")
    assert await is_paired()


async def test_a_finalist_is_removed_and_the_beaten_player_goes_through(server):
    code, organiser, [a, b, c, d] = await open_with(server, "a b c d", f"knockout {TINY}")
    await describe(organiser, code, "START")
    await all_play([a, b, c, d], "OVER")
    await describe(organiser, code, "START")
    await b.expect("PLACING")
    assert (await describe(organiser, code, "REMOVE", "a")).held
    assert await b.expect("BECAUSE") == "BECAUSE removed a a was removed from the tournament."
    assert (await story(b, code))[0]["news"] == "a was removed. The host can put d through instead."
    await describe(organiser, code, "RESULT", "1 d wins")
    await describe(organiser, code, "START")
    assert await all_play([b, d]) == [f"FINISHED {code} b"] * 2


async def test_a_ban_takes_a_player_out_of_every_tournament_at_once(server, clock):
    playing, organiser, [a, b, *_] = await open_with(server, "a b c d", "swiss")
    await a.ask(f"ENTER {(waiting := await host(organiser, 'knockout'))}", "ENTERED")
    await describe(organiser, playing, "START")
    await b.expect("PLACING")
    await Moderation(server.store, clock).mark("ban", "a")
    while await server.store.acts.pending(1):
        await asyncio.sleep(scheduler.TICK_SECONDS)
    table = await rows(organiser, f"STANDINGS {playing}")
    assert (table[-1].player, table[-1].state) == ("a", "removed")
    assert (await describe(organiser, waiting)).entrants == 0


async def test_the_host_changes_what_is_not_yet_used_and_keeps_two_apart(server):
    code, organiser, [a, *_] = await open_with(server, "a b c d", "knockout third")
    now = await describe(organiser, code, "SET", f"swiss rounds=2 private=yes {TINY}")
    assert (now.format, now.rounds, now.third, now.rules.rows) == ("swiss", 2, False, 3)
    assert await rows(await server.talker(), "TOURNAMENTS") == []
    assert await a.refusal(f"SET {code} rounds=3") == "not-allowed"
    await describe(organiser, code, "APART", "a c")
    await describe(organiser, code, "START")
    pairs = [{row.first, row.second} for row in await rows(organiser, f"PAIRINGS {code}")]
    assert {"a", "c"} not in pairs
    assert "rules cannot be changed" in await organiser.ask(f"SET {code} quick", "ERROR")
    assert (await describe(organiser, code, "SET", "rounds=3")).rounds == 3


async def test_a_finished_tournament_is_replayed_once_and_not_for_its_standings(
    server, monkeypatch
):
    code, organiser, bots = await open_with(server, "a b c", f"round-robin pause=0 {TINY}")
    await describe(organiser, code, "START")
    await all_play(bots)
    await server.stop()
    await server.start()
    opened, begin = [], Tournament.__init__
    monkeypatch.setattr(Tournament, "__init__", lambda *given: opened.append(begin(*given)))
    readers = [await server.talker() for _ in range(3)]
    assert (await points(readers[0], code), opened) == ({"a": 2, "b": 1, "c": 0}, [])
    await asyncio.gather(*(rows(reader, f"PAIRINGS {code}") for reader in readers))
    await asyncio.sleep(3 * scheduler.TICK_SECONDS)
    await story(readers[0], code)
    assert len(opened) == 1


@pytest.mark.parametrize(("server_is_up_for", "bye"), [(0, 1), (60, 0)])
async def test_a_bye_waits_for_somebody_who_is_not_connected(server, clock, server_is_up_for, bye):
    code, organiser, [*_, c] = await open_with(server, "a b c", "swiss")
    await c.ask("QUIT", "BYE")
    await clock.advance(server_is_up_for)
    await describe(organiser, code, "START")
    assert (await points(organiser, code))["c"] == bye
    c = await server.again(c, confirm=True)
    await c.ask(f"ENTER {code}", "ENTERED")
    assert (await points(organiser, code))["c"] == 1


@pytest.mark.parametrize("cause", ["removed", "retired", "withdrawn"])
async def test_the_opponent_of_somebody_who_goes_before_coming_is_told_why(server, cause):
    code, organiser, [bot] = await open_with(server, "bot", "swiss")
    phone = await server.talker("phone", confirm=True)
    await phone.ask(f"ENTER {code}", "ENTERED")
    await describe(organiser, code, "START")
    game = (await bot.expect("GAME")).split()[1]
    who, line = {
        "removed": (organiser, f"REMOVE {code} phone"),
        "retired": (phone, f"WITHDRAW {code}"),
        "withdrawn": (phone, f"DECLINE {game}"),
    }[cause]
    who.send(line)
    assert (await bot.expect("BECAUSE", "OVER")).startswith(f"BECAUSE {cause} phone")


@pytest.mark.parametrize(("fired", "points_won"), [(False, 0), (True, 1)])
async def test_withdrawing_does_not_unplay_a_game_that_has_had_a_shot(server, fired, points_won):
    code, organiser, bots = await open_with(server, "a b", "round-robin")
    await describe(organiser, code, "START")
    first, second = await open_fire([bot for bot in bots if await bot.expect("PLACING")])
    if fired:
        await take_turn(first, [second], "A5")
    await second.ask(f"WITHDRAW {code}", "WITHDRAWN")
    assert await points(organiser, code) == {first.name: points_won, second.name: 0}


async def test_an_entrant_is_brought_to_each_game_once(server):
    code, organiser, entrants = await open_with(server, "a b c d", f"round-robin pause=0 {TINY}")
    organiser.send(f"START {code}")
    await all_play(entrants)
    for entrant in entrants:
        assert sum(line.startswith("GAME") for line in entrant.heard) == 3


async def test_a_finished_one_that_was_let_go_is_read_again(server, monkeypatch):
    code, organiser, entrants = await open_with(server, "a b c", f"round-robin pause=0 {TINY}")
    organiser.send(f"START {code}")
    await all_play(entrants)
    before, directors = await rows(organiser, f"PAIRINGS {code} round=2"), server.directors
    monkeypatch.setattr("battleship.server.tournaments.directors._MOST_KEPT", 0)
    await eventually(lambda: not directors.pairings_held())
    assert await rows(organiser, f"PAIRINGS {code} round=2") == before != []
