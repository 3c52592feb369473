"""`battleship play` as a process, with its input piped."""

import asyncio
import re
import signal

import pytest

from battleship.cli.play import private_server
from battleship.client import Refused
from battleship.protocol.links import sign_in_link
from battleship.terminal.plan import Plan
from battleship.text.grids import LEGEND
from tests.cli.boardfiles import outcome
from tests.harness import PATIENCE
from tests.harness.players import open_fire, seat_at_one_game
from tests.harness.postgres import free_port
from tests.harness.servers import BATTLESHIP

EVERY_CELL = [f"{col}{row}" for row in range(10) for col in "ABCDEFGHIJ"]


async def start(*options):
    pipe = asyncio.subprocess.PIPE
    command = [*BATTLESHIP, "play", *map(str, options)]
    return await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=-2)


async def finish(process, lines=()):
    async with asyncio.timeout(PATIENCE * 2):
        output, _ = await process.communicate("".join(f"{line}\n" for line in lines).encode())
    assert b"Traceback" not in output
    return output.decode()


async def play(lines, *options):
    return await finish(await start(*options), lines)


async def read_until(process, text):
    async with asyncio.timeout(PATIENCE):
        return (await process.stdout.readuntil(text.encode())).decode()


async def test_two_people_play_a_whole_game(server):
    fleet = ["A0 h", "A1 h", "A2 h", "A3 h", "A4 h"]
    outputs = await asyncio.gather(
        *(play(fleet + EVERY_CELL, "--server", server.address, "--name", n) for n in ("al", "bo"))
    )
    winner, loser = sorted(outputs, key=lambda output: "You win" not in output)
    assert re.search(r"You win: (al|bo) lost every ship\.", winner)
    assert "You fire at A0: hit!\n" in winner
    assert re.search(r"You fire at B0: hit, and \w+'s Scoutship is sunk!", winner)
    assert "You fire at C0: miss." in winner
    assert "You lose: you lost every ship." in loser
    assert " 4 # # # # # . . . . .     4 X X X X 5 . . . . ." in loser


async def test_mistakes_are_explained_and_cost_nothing(server):
    placing = ["J0 h", "A0", "A0 h", "A0 v", "undo", "B0 v", "random"]
    output = await play(
        [*placing, "K1", "1_0", "a1", "A1", "resign"], "--server", server.address, "--vs", "easy"
    )
    assert re.findall("That will not do: (.*)", output) == [
        "Scoutship (1) leaves the board.",
        "give a cell, then h for across or v for down, like B2 h.",
        "Transport (2) crosses Scoutship (1) at A0.",
        "K1 is off the board, which runs from A0 to J9.",
        "'1_0' is not a cell: give the column, then the row, like B4.",
        "A1 has been shot already.",
    ]
    assert re.search(r"guest-\w+: 1 shot", output)


async def test_the_computer_needs_no_server_and_its_game_waits():
    first = await play(["", "B4"], "--vs", "easy")
    [code] = re.findall(r"Game (\w+) is not over", first)
    second = await play([cell for cell in EVERY_CELL if cell != "B4"], "--vs", "easy")
    assert f"you are back in it.\n\nGame {code}" in second
    assert re.search("You (win|lose)", second)


async def test_a_board_file_sets_the_rules_and_the_fleet(server, tmp_path):
    file = tmp_path / "mine.txt"
    size = ["--row", 4, "--col", 5, "--ships", 1, 3]
    assert outcome("create", file, *size, "--player", "Al", "--random")[0] == 0
    options = ["--server", server.address, "--board", file]
    assert "4x5, 1 shot a turn" in await play(["resign"], *options, "--vs", "easy")
    refusal = await play([], *options, "--vs", "easy", "--rules", "classic")
    assert "it is 4x5 and the game is 10x10" in refusal
    host = await server.client("host")
    assert "10x10" in await play([], *options, "--join", (await host.create()).code)
    await host.ping()
    assert host.game.players == ("host",)


async def test_no_server_is_a_sentence():
    process = await start("--server", f"127.0.0.1:{free_port()}")
    assert (await finish(process)).endswith(
        "nothing is listening there (battleship serve starts one)\n"
    )
    assert process.returncode == 1


async def test_a_restart_is_told_in_words_and_the_game_goes_on(server):
    process = await start("--server", server.address, "--vs", "easy")
    process.stdin.write(b"\n")
    await read_until(process, "Your turn")
    await server.stop()
    await read_until(process, "Disconnected: the server is stopping")
    await server.start()
    await read_until(process, "Connected again.")
    assert "You fire at B4" in await finish(process, ["B4", "resign"])


async def test_the_host_is_told_how_others_join_and_when_they_come_and_go(server):
    process = await start("--server", server.address, "--private")
    await read_until(process, f"battleship play --server {server.address} --join ")
    code = (await read_until(process, "\n")).strip()
    bob = await server.talker("bob")
    await bob.ask(f"JOIN {code}", "PLACING")
    await read_until(process, "random fleet")
    bob.close()
    await read_until(process, "bob is away.")
    await server.client("bob", bob.token)
    await read_until(process, "bob is back.")
    assert max(map(len, (await finish(process, ["help"])).splitlines())) <= 80


async def test_the_boards_are_shown_on_coming_back_to_the_opponents_turn(server):
    alice, bob = await server.people()
    await seat_at_one_game([alice, bob])
    mover, waiter = await open_fire([alice, bob])
    await mover.ask("SAY still there?", "CHAT")
    process = await start(
        "--server", server.address, "--name", waiter.name, "--token", waiter.token
    )
    turn = f"{mover.name} to fire."
    first = await read_until(process, turn)
    assert f"<{mover.name}> still there?" in first
    process.send_signal(signal.SIGCONT)
    after_suspending = await read_until(process, turn)
    await server.stop()
    await server.start()
    after_a_break = await read_until(process, turn)
    process.kill()
    await process.wait()
    assert all(LEGEND in output for output in (first, after_suspending, after_a_break))


async def test_a_declined_challenge_ends_with_the_reason(server):
    bob = await server.client("bob")
    process = await start(
        "--server", server.address, "--name", "al", "--challenge", "bob", "--rated"
    )
    await read_until(process, "This game is rated.\nWaiting for bob to accept your invitation.\n")
    assert (await read_until(process, "\n")).startswith("It lapses in 2")
    await bob.until(lambda: bob.invitations)
    await bob.decline(code := bob.invitations[0].game)
    assert await finish(process) == f"bob declined game {code}.\n"


async def test_a_standing_challenge_is_gone_back_to_only_with_its_own_rules(server):
    await server.client("bob")
    al = await server.client("al")

    async def challenge(rules):
        await al.status()
        return (await Plan(private_server, challenge="bob", rules=rules).begin(al)).code

    assert (await challenge("quick")) == await challenge("quick")
    with pytest.raises(Refused, match="you have invited bob already"):
        await challenge("salvo")


async def test_a_sign_in_link_takes_a_name_here(server):
    link = sign_in_link("http://example.org/", "alice", (await server.talker("alice")).token)
    options = ["--server", server.address, "--vs", "easy"]
    assert "You are alice." in await play(["resign"], *options, "--sign-in", link)
    assert "You are alice." in await play(["resign"], *options)
    assert "not a whole sign-in link" in await play(
        [], *options, "--sign-in", "http://a/#/sign-in/x"
    )


async def test_a_phrase_brings_back_a_name_that_was_signed_out(server):
    options = ["--server", server.address, "--name", "al", "--vs", "easy"]
    phrase = re.search(r"([a-z]+-){4}[a-z]+", await play(["phrase"], *options))[0]
    assert "You are al." in await play([], *options, "--phrase", phrase.replace("-", " "))
    assert (await play(["signout", "yes"], *options)).endswith("is signed out of al.\n")
    assert "give its recovery phrase" in await play([], *options)
    assert "has 5 words, not 1" in await play([], *options, "--phrase", "zebra")
    assert "You are al." in await play([], *options, "--phrase", phrase)
    assert await server.store.query("SELECT count(*) FROM devices") == [(1,)]


async def test_a_script_plays_a_tournament_to_its_end(server):
    bob = await server.client("bob")
    code = (await bob.host("knockout", games=3, pause=0)).code
    await bob.enter(code)
    process = await start("--server", server.address, "--name", "al", "--tournament", code)
    await read_until(process, "Open for entries")
    await bob.start(code)
    output = await finish(process, ["resign", "resign"])
    assert output.count("You lose") == 2
    assert f"Tournament {code} is over: bob has won." in output
    assert re.search(r"2  al ", output)
