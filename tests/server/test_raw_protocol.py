import asyncio
import logging
import sys

import pytest

from tests.docs_examples import code_blocks
from tests.harness import eventually, on_both_stores
from tests.harness.players import FLEET, RawBot, play_out

SCATTERED = (
    "01100000000000400000000045555500004000000000400000"
    "00000000000000033300002220000000000000000000000000"
)


@pytest.fixture
def connect(opened):
    async def connect_to(server):
        bot = await RawBot.connect(server.ports["raw"])
        opened.callback(bot.close)
        return bot

    return connect_to


@pytest.fixture
async def duel(server, connect):
    """A raw bot that has been asked for its board, and the person it plays."""
    bot, alice = await connect(server), await server.talker("alice")
    await alice.ask("PLAY", "GAME")
    await alice.ask(f"PLACE {FLEET}", "PLACED")
    assert await bot.request() == "Board request"
    return bot, alice


async def bots_turn(bot, alice):
    """The bot's next request, after Alice has had any turn that is hers."""
    if (await alice.expect("TURN")).startswith("TURN alice"):
        fired = sum(line.startswith("SHOT alice") for line in alice.heard)
        await alice.ask(f"FIRE {'ABCDEFGHIJ'[fired]}9", "TURN")
    return await bot.request()


async def test_the_manuals_bot_plays_itself(server, tmp_path):
    [source] = code_blocks("docs/bots/protocol.md", "python")
    assert len(source.splitlines()) <= 15
    command = [sys.executable, "-c", source, str(server.ports["raw"])]
    bots = [await asyncio.create_subprocess_exec(*command, stdout=-1) for _ in range(2)]
    assert [(await bot.communicate())[0] for bot in bots] == [b"GameOver\n"] * 2
    assert server.stats.games_finished == {"sunk": 1}


@on_both_stores
async def test_many_bots_play_at_once_whatever_ends_their_replies(server, connect):
    bots = [await connect(server) for _ in range(24)]
    endings = ["", "\n", "\r\n"] * 8
    for heard in await asyncio.gather(*map(RawBot.play, bots, endings)):
        assert [heard[0], *heard[-2:]] == ["Board request", "GameOver", ""]
        assert all(len(line) == 100 and set(line) <= set("0-XS") for line in heard[1:-2])
    assert server.stats.games_finished == {"sunk": 12}
    assert not server.stats.refusals


async def test_a_sunk_ship_turns_from_x_to_s(duel):
    bot, alice = duel
    bot.send(SCATTERED)
    for reply, marks in (("0", "000"), ("2", "X00"), ("1", "X0-"), ("9", "SS-")):
        assert await bots_turn(bot, alice) == marks.ljust(100, "0")
        bot.send(reply)


@pytest.mark.parametrize("board", [FLEET + "0", FLEET.replace("1", "0"), "x" * 100, "110\n"])
async def test_a_bad_board_is_asked_for_again(duel, board, caplog):
    bot, alice = duel
    bot.send(board)
    assert await bot.request() == "Board request"
    assert "refused a reply of guest-bot-" in caplog.text
    bot.send(FLEET)
    assert await bots_turn(bot, alice) == "0" * 100


async def test_a_bad_missile_gets_the_same_request_and_keeps_the_turn(duel, caplog):
    bot, alice = duel
    bot.send(FLEET)
    await bots_turn(bot, alice)
    bot.send(57)
    request = await bots_turn(bot, alice)
    for reply in ("57", "100", "-1", "1_0", "٥", "B4", "5 7", "5.0", b"\xff"):
        bot.send(reply)
        assert await bot.request() == request
    assert "H5 has been shot already" in caplog.text
    assert caplog.text.count("refused a reply") == 3
    bot.send(0)
    assert (await alice.expect("SHOT")).endswith("alice A0 HIT")


async def test_a_line_written_byte_by_byte_is_one_reply(duel, server):
    bot, alice = duel
    bot.send(f"{FLEET}\n")
    await bots_turn(bot, alice)
    bot.send("5")
    await alice.drain()
    bot.send("7\n")
    assert (await alice.expect("SHOT")).endswith("H5 MISS")
    await bots_turn(bot, alice)
    bot.send("3")  # only silence ends this one
    assert (await alice.expect("SHOT")).endswith("D0 MISS")


async def test_a_thousand_refusals_in_a_row_forfeit(duel):
    bot, alice = duel
    for _ in range(1000):
        bot.send("no\n")
        await bot.request()
    assert bot.heard[-2:] == ["Board request", "GameOver"]
    assert await alice.expect("OVER") == "OVER alice refusals"


async def test_a_disconnect_forfeits(duel):
    bot, alice = duel
    bot.close()
    assert await alice.expect("OVER") == "OVER alice left"


async def test_a_bot_has_its_own_clock(serve, clock, connect):
    server = await serve(clock, raw_clock=2)
    bot, alice = await connect(server), await server.talker("alice")
    assert await alice.ask("PLAY", "PLACING") == "PLACING 180"
    await alice.expect("BOTS")
    await clock.advance(5.9)
    assert await alice.drain() == []
    await clock.advance(0.1)
    assert await alice.expect("OVER") == "OVER alice timeout"
    assert [await bot.request() for _ in range(3)] == ["Board request", "GameOver", ""]


async def test_a_lone_bot_is_reported_and_is_not_paired_once_it_has_left(server, connect, caplog):
    caplog.set_level(logging.INFO)
    bot = await connect(server)
    await eventually(lambda: "is waiting for an opponent" in caplog.text)
    bot.close()
    await eventually(lambda: all(table.ended for table in server.games))
    alice = await server.talker("alice")
    assert (await alice.ask("PLAY", "SEATED", "GAME")).split()[2] == "alice"


async def test_with_a_raw_opponent_each_bot_plays_at_once(serve, connect):
    server = await serve(raw_opponent="easy")
    await (await connect(server)).play()
    [game] = await (await server.client()).history()
    assert (game.players[1], game.reason, game.rated) == ("computer-easy", "sunk", False)


async def test_a_named_player_goes_on_in_the_raw_protocol_and_is_rated(server):
    talker, rival = await server.talker("robo"), await server.client("alice")
    await rival.play()
    talker.send("RAW")
    await rival.until(lambda: rival.game.phase == "placing")
    await asyncio.gather(RawBot(talker.reader, talker.writer).play(), play_out(rival))
    assert {rank.player for rank in await rival.top()} == {"robo", "alice"}
