import asyncio
import re

import pytest

from battleship.core import Rules
from battleship.protocol import commands, moderation, nudges, sign_in, tournaments
from battleship.protocol.messages import KINDS
from battleship.protocol.verbs import VERBS
from battleship.server.commands import game as game_commands
from tests.docs_examples import ROOT, code_blocks
from tests.harness.players import FLEET, Talker, open_fire, play_out, seat_at_one_game, take_turn

WRAPPING = "0000000001" + "1000000000" + FLEET[10:50] + "0" * 40


@pytest.fixture
async def pair(server):
    return [await server.talker("alice"), await server.talker("bob")]


@pytest.mark.usefixtures("first_seat_starts")
@pytest.mark.parametrize("transcript", code_blocks("docs/bots/protocol.md", "transcript"), ids=len)
async def test_the_manuals_transcripts_are_what_happens(server, opened, transcript):
    talkers, code = {}, ""
    for step in transcript.splitlines():
        name, direction, line = step.split(maxsplit=2)
        if name not in talkers:
            talkers[name] = Talker(
                *await asyncio.open_connection("127.0.0.1", server.ports["text"])
            )
            opened.callback(talkers[name].close)
        if direction == ">":
            talkers[name].send(line.replace("<game>", code))
            continue
        while (heard := await talkers[name].line()).startswith("#"):
            pass
        code = heard.split()[1] if heard.startswith("WAITING") else code
        assert re.sub(r"[0-9a-f]{32}", "<token>", heard) == line.replace("<game>", code)


def test_the_manual_has_every_command_and_line():
    manual = "".join(page.read_text() for page in (ROOT / "docs/bots").glob("protocol*.md"))
    assert [word for word in (*VERBS, *KINDS) if f"`{word}" not in manual] == []


async def test_bad_shots_change_nothing_and_never_cost_the_turn(pair):
    await seat_at_one_game(pair)
    first, second = await open_fire(pair)
    await take_turn(first, [second], "a1")
    await take_turn(second, [first], "J9")
    refusals = {
        "A": "malformed",
        "": "malformed",
        "1_0": "malformed",
        "A١": "malformed",
        "A-1": "malformed",
        "K1": "off-board",
        "A10": "off-board",
        "A1": "already-shot",
        "B2 B3": "shot-count",
    }
    assert {cells: await first.refusal(f"FIRE {cells}") for cells in refusals} == refusals
    assert await second.refusal("FIRE A0") == "not-your-turn"
    assert await second.drain() == []
    assert (await take_turn(first, [second], "B1"))[0].endswith("B1 HIT")


async def test_a_salvo_is_taken_or_refused_whole(pair):
    await seat_at_one_game(pair, "salvo")
    first, second = await open_fire(pair)
    assert await first.refusal("FIRE A0 B0 C0 D0 A0") == "already-shot"
    assert await first.refusal("FIRE A0 B0 C0 D0 K0") == "off-board"
    assert await first.refusal("FIRE A0 B0") == "shot-count"
    lines = await take_turn(first, [second], "A0 B0 C0 D0 E0")
    assert lines[1] == f"SHOT {first.name} {second.name} B0 SUNK Scoutship A0 B0"
    assert lines[5].startswith(f"TURN {second.name} 4 ")


async def test_bad_fleets_change_nothing(pair):
    alice, bob = pair
    await seat_at_one_game(pair)
    refusals = {
        WRAPPING: "bad-board",
        FLEET[:99]: "malformed",
        "1:A0:H": "bad-board",
        "5:J0:H RANDOM": "bad-board",
        "9:A0:H": "malformed",
    }
    assert {fleet: await alice.refusal(f"PLACE {fleet}") for fleet in refusals} == refusals
    assert await alice.refusal("FIRE A0") == "wrong-phase"
    assert await bob.drain() == []
    assert (await alice.ask("PLACE carrier:F9:H random", "PLACED")).endswith("55555")
    assert await alice.refusal("PLACE RANDOM") == "already-placed"


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("CREATE size=3x3", "bad-rules too crowded"),
        ("PLAY size=27x3", "bad-rules size must be"),
        ("PLAY vs=genius", "malformed 'genius' is not a level"),
        ("JOIN", "malformed write JOIN game"),
        ("JOIN NOPE", "not-found there is no game NOPE"),
        ("b4", "unknown-command 'b4' is not a command: to shoot there, write FIRE B4"),
        ("PLAT", "unknown-command 'PLAT' is not a command: did you mean PLAY?"),
        ("RESIGN", "no-game"),
        ("HELLO again", "illegal you are alice already"),
    ],
)
async def test_a_refusal_says_why_and_the_connection_stays(server, line, answer):
    alice = await server.talker("alice")
    assert (await alice.ask(line, "ERROR")).startswith(f"ERROR {answer}")
    assert await alice.drain() == []


async def test_commands_sent_in_one_piece_are_answered_in_order_even_after_end_of_input(server):
    talker = await server.talker()
    talker.writer.write(b"hello al\r\nplay vs=easy\r\n\xff\n\nplace random\nresign\nhistory")
    talker.writer.write_eof()
    kinds = [line.split()[0] for line in (await talker.reader.read()).decode().splitlines()]
    answers = ["WELCOME", "GAME", "ERROR", "PLACED", "OVER", "PAST", "END"]
    assert [kind for kind in kinds if kind in answers] == answers


@pytest.mark.usefixtures("first_seat_starts")
async def test_a_person_in_nc_gets_grids_and_is_told_what_to_type(server):
    alice = await server.talker("alice", hints=True)
    for line in ("HELP", "PLAY vs=easy", f"PLACE {FLEET}"):
        await alice.ask(line, "#")
    await alice.expect("# Your turn: 1 shot, like FIRE A0")
    heard = "\n".join(alice.heard)
    assert "# FIRE [@name] B4 ..." in heard
    assert "# Type PLACE RANDOM" in heard
    assert "#  4 5 5 5 5 5 . . . . .     4 . . . . . . . . . ." in heard
    await alice.ask("HINTS OFF", "HINTS")
    await alice.ask("FIRE A0", "TURN alice")
    assert not [line for line in alice.heard[alice.heard.index("HINTS OFF") :] if "#" in line]


@pytest.mark.usefixtures("first_seat_starts")
async def test_where_unhit_ships_lie_changes_no_byte_for_the_others(serve, clock):
    server = await serve(clock)
    alice, bob, eve = [await server.talker(name, hints=True) for name in ("alice", "bob", "eve")]
    stories = []
    for fleet in (FLEET, FLEET[:10] + "0" * 40 + FLEET[10:50] + "0" * 10):
        for talker in (bob, eve):
            await talker.drain()
            talker.heard.clear()
        code = await seat_at_one_game([alice, bob])
        await eve.ask(f"WATCH {code}", "PLACING")
        await alice.ask(f"PLACE {fleet}", "PLACED")
        await bob.ask(f"PLACE {FLEET}", "TURN")
        for cell in ("A0", "J9", "B0"):
            await alice.ask(f"FIRE {cell}", "TURN bob")
            await bob.ask(f"FIRE {cell}", "TURN alice")
        for talker in (bob, eve):
            await talker.ask(f"WATCH {code}", "GAME")
            await talker.ask("SHOW", "END")
            await talker.ask("LIST", "END")
        stories.append("\n".join(bob.heard + eve.heard).replace(code, "CODE"))
        await alice.ask("RESIGN", "OVER")
        for talker in (alice, bob, eve):
            await talker.ask("CANCEL", "CANCELLED")
    assert "SUNK Scoutship" in stories[0]
    assert stories[0] == stories[1]


@pytest.mark.parametrize("level", ["random", "easy", "medium", "hard"])
@pytest.mark.parametrize(
    "rules",
    ["russian", "salvo players=3 size=7x9", "size=1x4 fleet=1,1 shots=3 touch=no clock=off"],
)
async def test_every_level_plays_any_rules_to_the_end(server, level, rules):
    client = await server.client("alice")
    await client.play(rules, vs=level)
    game = await play_out(client)
    assert game.rules == Rules.parse(rules)
    assert game.view.outcome.reason == "sunk"


async def test_an_operators_presets_combine_with_the_rest(serve):
    alice = await (await serve(presets={"Blitz": "quick clock=5"})).talker("alice")
    rules = Rules.parse("quick clock=5 salvo")
    assert await alice.ask("RULES blitz salvo", "RULES") == f"RULES {rules}"
    assert (await alice.ask("OPTIONS", "PRESET blitz")).endswith("clock=5")


async def test_a_fault_in_one_game_touches_no_other(server, pair, monkeypatch, caplog):
    await seat_at_one_game(pair)
    first, second = await open_fire(pair)
    carol = await server.talker("carol")
    await carol.ask("PLAY vs=easy", "PLACING")
    with monkeypatch.context() as broken:
        broken.setattr(game_commands, "Laid", None)
        assert await carol.refusal("PLACE RANDOM") == "internal"
        assert (await take_turn(first, [second], "A0"))[0].endswith("HIT")
    await carol.ask("PLACE RANDOM", "PLACED")
    assert "fault in a command" in caplog.text
    caplog.clear()


async def test_every_command_has_a_handler(server):
    await server.talker()
    [connection] = server.connections
    kinds = {
        kind
        for module in (commands, moderation, nudges, sign_in, tournaments)
        for kind in vars(module).values()
        if isinstance(kind, type)
        and issubclass(kind, commands.Command)
        and not kind.__subclasses__()
    }
    assert kinds == set(connection.session._reader._handlers)
