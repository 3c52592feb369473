"""The same lines give the same game in `js/model/game.js` and in Python's `GameState`."""

import itertools
import json
from random import Random

from battleship.client.state import GameState
from battleship.core import Rules
from battleship.protocol import messages
from battleship.protocol.parsing import parse_message
from tests.harness.players import seat_at_one_game
from tests.released.transcript import TRANSCRIPTS, heard_by, steps

IN_JAVASCRIPT = """async ([viewer, lines]) => {
    const { Game } = await import("./js/model/game.js");
    const { allCells, cellName, cellsOf } = await import("./js/model/cells.js");
    const { parseLine } = await import("./js/net/protocol.js");
    const MARKS = { miss: "-", hit: "X", sunk: "S" };
    const ships = (list) => list && list.map((s) => [s.index + 1, ...cellsOf(s).map(cellName)]);
    let game;
    const states = lines.map(parseLine).map((message) => {
        if (message.rules && message.code !== game?.code) game = new Game(message.code);
        game.viewer = viewer;
        game.apply(message);
        const { phase, turn, outcome, rules } = game;
        return {
            phase,
            turn: turn && [turn.player, turn.shots],
            outcome: outcome && [outcome.winner, outcome.reason],
            players: game.sides.map((side) => ({
                name: side.name,
                marks: allCells(rules).map((c) => MARKS[side.marks.get(cellName(c))] ?? 0).join(""),
                done_placing: side.placed || Boolean(side.out),
                fleet: ships(side.fleet),
                sunk: ships(side.sunk),
                afloat: game.knowsAfloat(side) && rules.fleet.length - side.lost.size,
                out: side.out,
                away: game.away.has(side.name),
            })),
        };
    });
    return JSON.stringify(states);
}"""
GAME_LINES = (
    *("SEATED ", "GAME ", "PLACING ", "PLACED ", "READY ", "TURN ", "SHOT ", "OUT ", "OVER "),
    *("FLEET ", "AWAY ", "BACK ", "REMATCH ", "CHAT "),
)
RULES = [
    "size=4x6 fleet=3,2,1,1,1,1,1,1,1,1,1 shots=salvo",
    "size=12x2 fleet=1,2,4 touch=no shots=chain players=3",
    "size=3x4 fleet=2,3 shots=3 players=4",
    "size=3x4 fleet=1,2,3 paper players=3",
    "size=3x4 fleet=2,2,3 boxed",
    "size=3x4 fleet=1,2,3 tell=hit shots=2 players=3",
]


def summary(game):
    def ships(listed):
        return [[ship.id, *map(str, ship.cells)] for ship in listed]

    view, names = game.view, game.players
    turn, outcome = view.turn, view.outcome
    return {
        "phase": game.phase,
        "turn": turn and [names[turn.seat], turn.shots],
        "outcome": outcome
        and [None if outcome.winner is None else names[outcome.winner], outcome.reason],
        "players": [
            {
                "name": name,
                "marks": side.marks.decode(),
                "done_placing": side.placed or bool(side.out),
                "fleet": side.board and sorted(ships(side.board.ships)),
                "sunk": ships(side.sunk),
                "afloat": view.knows_afloat(seat) and len(view.afloat(seat)),
                "out": side.out,
                "away": name in game.away,
            }
            for seat, (name, side) in enumerate(zip(names, view.sides, strict=False))
        ],
    }


def in_python(viewer, lines, *, keep=False):
    """The state after each line. Unless `keep`, a game told again starts anew, as in the page."""
    game, states = None, []
    for message in map(parse_message, lines):
        opens = isinstance(message, messages.Seated | messages.Game)
        if opens and not (keep and game and game.code == message.game):
            game = GameState(message.game, message.players, message.rules, viewer)
        game.apply(message)
        states.append(summary(game))
    return states


async def compare(tab, viewer, heard, source):
    """Returns the lines that are about a game, and the state after each."""
    lines = [line for line in heard if line.startswith(GAME_LINES)]
    states = json.loads(await tab.page.evaluate(IN_JAVASCRIPT, [viewer, lines]))
    for line, ours, theirs in zip(lines, states, in_python(viewer, lines), strict=True):
        assert ours == theirs, f"{source}, after {line}"
    return lines, states


async def test_the_recorded_transcripts(server, browse):
    tab = await browse(server.url, "#/ranking")
    kinds = set()
    for path in TRANSCRIPTS:
        for who in {who for _, who, what, _ in steps(path) if what == "connects"}:
            heard = heard_by(path, who)
            viewer = next((line.split()[1] for line in heard if line.startswith("WELCOME ")), None)
            lines, _ = await compare(tab, viewer, heard, f"{who} in {path.name}")
            kinds |= {f"{line.split()[0]} " for line in lines}
    assert kinds == set(GAME_LINES)


async def play_with_breaks(server, rules, rng):
    """Random play in which players lose their connection, and one of several resigns.

    For each player, a spectator and the replay, returns the viewer's name, what it heard over all
    its connections, and the positions among its game lines at which a resume was still unfinished.
    """
    players = Rules.parse(rules).players
    talkers = [await server.talker(f"p{rng.getrandbits(24)}") for _ in range(players)]
    code = await seat_at_one_game(talkers, f"{rules} clock=off")
    spectator = await server.talker()
    await spectator.ask(f"WATCH {code}", "GAME")
    game = GameState(code, tuple(talker.name for talker in talkers), Rules.parse(rules), None)
    retold = {talker.name: set() for talker in talkers}

    async def resume(seat):
        old = talkers[seat]
        await old.drain()
        new = talkers[seat] = await server.talker(old.name, old.token)
        await new.drain()
        before = sum(line.startswith(GAME_LINES) for line in old.heard)
        again = sum(line.startswith(GAME_LINES) for line in new.heard)
        retold[old.name] |= set(range(before, before + again - 1))
        new.heard[:0] = old.heard

    for seat in range(players):
        await talkers[seat].ask("PLACE RANDOM", "PLACED")
        await resume(seat)
    for turn in itertools.count():
        for line in await spectator.until("TURN", "OVER"):
            game.apply(parse_message(line))
        if game.view.outcome:
            break
        seat = game.view.turn.seat
        if turn % 5 == 3:
            await resume(rng.choice(game.view.opponents))
        if turn == 6 and len(game.view.opponents) > 2:
            await talkers[seat].ask("RESIGN", f"OUT {game.players[seat]}")
            continue
        target = rng.choice([other for other in game.view.opponents if other != seat])
        cells = rng.sample(game.view.unshot_cells(target), game.view.shots_at(target))
        talkers[seat].send(f"FIRE @{game.players[target]} {' '.join(map(str, cells))}")

    await spectator.ask(f"REPLAY {code}", "BEGIN")
    replay = await spectator.until("END")
    for talker in talkers:
        await talker.drain()
    return [
        *((talker.name, talker.heard, retold[talker.name]) for talker in talkers),
        (None, spectator.heard[: -len(replay)], set()),
        (None, replay, set()),
    ]


async def test_games_under_other_rules_with_breaks(serve, browse):
    server = await serve(web_port=0, commands_per_second=100_000)
    tab = await browse(server.url, "#/ranking")
    for seed, rules in enumerate(RULES):
        for viewer, heard, retold in await play_with_breaks(server, rules, Random(seed)):
            lines, states = await compare(tab, viewer, heard, rules)
            assert states[-1]["phase"] == "over"
            # Python's client keeps its state over a break, so it is ahead until all is retold.
            for at, kept in enumerate(in_python(viewer, lines, keep=True)):
                assert at in retold or states[at] == kept, f"{rules}, after {lines[at]}"
