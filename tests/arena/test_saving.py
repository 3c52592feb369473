import asyncio
import json
import shlex
from contextlib import ExitStack

import pytest

from battleship._defaults import arena_db
from battleship.core.replay import replay
from battleship.store.opening import open_store
from tests.arena.running import arena, battleship, results_of, started
from tests.harness.postgres import free_port


def saved_games(path):
    return asyncio.run(read_games(path))


async def read_games(path):
    store = await open_store(str(path), serving=False)
    try:
        games = await store.history.page(None, "", None, 1000)
        return {past.game: replay(await store.read(past.game)) for past in games}
    finally:
        await store.close()


def test_nothing_is_written_unless_there_is_a_game_to_save(private_home):
    arena("easy", "random")
    assert not list(private_home.iterdir())


def test_every_game_can_be_saved(tmp_path):
    db = tmp_path / "new folder" / "mine.db"
    results = arena("easy", "medium", "--save", "--db", db, games=10)
    games = saved_games(db)
    matches = [games.pop(saved["code"]) for saved in results["saved"]]
    assert not games
    assert [match.names[match.first] for match in matches] == ["easy", "medium"] * 5
    winners = [match.names[match.game.public.outcome.winner] for match in matches]
    assert [winners.count(bot["name"]) for bot in results["bots"]] == results["pairs"][0]["wins"]


def test_a_forfeited_game_is_saved_unasked(misfit, monkeypatch):
    monkeypatch.setattr("battleship._defaults.TEXT_PORT", free_port())  # replay asks there first
    [fault] = arena(misfit("crash", "once"), games=2)["faults"]
    assert "misfit.py" in battleship(*shlex.split(fault["replay"])[1:]).stdout
    [match] = saved_games(arena_db()).values()
    assert match.names == ["misfit.py", "target"]
    assert (match.game.public.outcome.reason, match.game.public.sides[0].shots_fired) == ("left", 2)


def test_arenas_can_share_a_database():
    words = "arena", "easy", "random", "--games", 30, "--jobs", 1, "--seed", 1, "--save", "--json"
    with ExitStack() as stack:
        processes = [stack.enter_context(started(*words)) for _ in range(3)]
        codes = [saved["code"] for each in processes for saved in results_of(each)["saved"]]
    assert len(codes) == 90
    assert set(codes) == set(saved_games(arena_db()))


def test_an_unusable_database_stops_saving_but_loses_no_results(misfit, tmp_path):
    db = tmp_path / "notes.txt"
    db.write_text("not a database, and not to be harmed\n" * 9)
    words = "arena", misfit("crash"), "easy", "--games", 1, "--jobs", 1, "--db", db
    assert "cannot be read" in battleship(*words, "--save", status=1).stderr
    assert misfit.count("bot") == 0
    done = battleship(*words)
    assert "Games were not saved" in done.stderr
    assert "out of ideas" in done.stdout
    assert "battleship replay" not in done.stdout
    assert db.read_text().startswith("not a database")


def test_history_finds_a_bots_games_by_its_name(tmp_path):
    db = tmp_path / "arena.db"
    arena("Ada=easy", "medium", "random", "--save", "--db", db, games=2)
    for name in ("ada", "medium"):
        games = json.loads(battleship("history", name, "--db", db, "--json").stdout)
        assert [name in map(str.lower, game["players"]) for game in games] == [True] * 4
    assert "nobody has the name" in battleship("history", "bob", "--db", db, status=1).stderr


@pytest.mark.parametrize(("clock", "shown"), [(2, "2 s a turn"), (2.5, "clock: 2.5 s a turn")])
def test_a_replay_shows_the_real_clock_and_how_a_bot_failed(misfit, tmp_path, clock, shown):
    [fault] = arena(misfit("crash"), "easy", "--clock", clock, "--db", tmp_path / "db")["faults"]
    replay = battleship(*shlex.split(fault["replay"])[1:]).stdout
    assert shown in replay
    assert "misfit.py exited with status 1 in mid-game (RuntimeError: out of ideas)." in replay
