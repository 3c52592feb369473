"""Nothing that a student is given tells the fleets that a level will place."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.arena.running import battleship

RELEASED = Path(__file__).with_name("from-37ea858")
"""Made by that commit, with: league class --level easy --games 3 --seed 4242 --clock 20."""
RELEASED_WRAP = """bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /run
    --tmpfs {entries} --tmpfs {out} --bind {dir} {dir}
    --unshare-all --share-net --cap-drop ALL --die-with-parent"""


def query(classroom, sql, *values):
    with closing(sqlite3.connect(classroom.out / "state/results.sqlite")) as db, db:
        return [value for (value,) in db.execute(sql, values)]


def stored(classroom):
    return json.loads(*query(classroom, "SELECT json FROM settings"))


def easys_fleets(classroom):
    rows = query(classroom, "SELECT details FROM seats WHERE entry = '/easy' AND opponent = 'ada'")
    return {json.loads(details)[0] for details in rows}


def test_the_seed_is_long_and_in_nothing_that_is_handed_out(classroom):
    classroom.hand_in("ada")
    done = classroom.play("--games", 2, "--level", "easy")
    seed = stored(classroom)["seed"]
    assert seed > 2**80
    files = [path for path in classroom.out.rglob("*.*") if path.parent.name != "state"]
    assert len(files) >= 7
    for data in (done.output.encode(), *map(Path.read_bytes, files)):
        assert str(seed).encode() not in data
    assert (classroom.out / "state").stat().st_mode & 0o077 == 0


def test_a_seed_repeats_the_fleets_but_for_a_resubmission(classroom):
    options = "--games", 3, "--level", "easy", "--seed", 7
    classroom.hand_in("ada")
    classroom.play(*options)
    first = easys_fleets(classroom)
    shutil.rmtree(classroom.out)
    classroom.play(*options, "--games", 1)
    classroom.play(*options)
    assert (len(first), easys_fleets(classroom)) == (3, first)

    classroom.hand_in("ada", "waste=1")
    classroom.play()
    assert not first & (second := easys_fleets(classroom))
    classroom.play("--again", "easy")
    assert not second & easys_fleets(classroom)


def test_expert_remembers_the_games_of_earlier_runs(classroom):
    classroom.hand_in("ada")
    moves = "SELECT json_extract(details, '$[0]', '$[1]') FROM seats ORDER BY id"
    options = "--level", "expert", "--seed", 7
    classroom.play(*options, "--games", 6)
    unbroken = query(classroom, moves)
    shutil.rmtree(classroom.out)
    classroom.play(*options, "--games", 4)
    classroom.play("--games", 6)
    assert query(classroom, moves) == unbroken


@pytest.fixture
def released(classroom, tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    return classroom


def test_a_released_league_opens_whole(released):
    ratings = [(row["name"], row["rating"], row["withdrawn"]) for row in released.table()]
    assert "no games left" in released.play_confined("--seed", 4242, fleets=None).stderr
    assert [(row["name"], row["rating"], row["withdrawn"]) for row in released.table()] == ratings
    assert released.standings() == ["1 easy 6 6 0", "2 ada 6 2 0", "3 bob 6 1 0", "4 typo 0 0 0"]
    assert len(codes := released.saved_games()) == 9
    assert battleship("replay", min(codes), "--db", released.out / "games.db").stdout
    assert "ada is here" in released.page("ada")
    assert "missing brace" in released.page("typo")
    assert "seed" not in released.page("ada")


def test_a_released_league_gets_marks_on_request_from_fleets_that_its_seed_hides(
    released, quick_checks
):
    released.play(fleets=5)
    scored = {name: float(row["mean_shots"]) for name, row in released.marks().items()}
    assert scored["ada"] == scored["bob"] < scored["typo"] == 100
    assert (len(released.saved_games()), len(stored(released)["fleets_salt"])) == (9, 32)


def test_a_released_entry_has_not_changed_because_more_is_now_litter(released):
    (released.folder / "ada/.mypy_cache").mkdir()
    digest = hashlib.sha256(b".mypy_cache\0")
    for name in "bot.sh", "bot.toml":
        digest.update(f"{name}\0".encode())
        digest.update(hashlib.sha256((released.folder / "ada" / name).read_bytes()).digest())
    query(released, "UPDATE entries SET version = ? WHERE key = 'ada'", digest.hexdigest())
    for _ in range(2):
        assert "no games left" in released.play_confined().stderr


def test_a_released_league_plays_on_confined_and_its_pairs_still_take_turns(released, bubblewrap):
    before = released.saved_games()
    released.play_confined("--games", 4)
    assert before < released.saved_games()
    # The two are the same program, so whoever fires first wins.
    wins = "SELECT won FROM seats WHERE entry = 'ada' AND opponent = 'bob' ORDER BY number"
    assert query(released, wins) == [1, 0, 1, 0]
    assert [row["forfeits"] for row in released.table()] == ["0", "0", "0", "0"]


def test_a_published_seed_no_longer_gives_the_fleets(released, tmp_path):
    old, new = easys_fleets(released), []
    for _ in range(2):
        shutil.rmtree(released.out)
        shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
        released.play("--games", 4)
        new += easys_fleets(released) - old
    assert len(new) == len(set(new)) == 2


@pytest.mark.parametrize(("wrap", "kept"), [(RELEASED_WRAP, []), ("nice -5", ["nice", "-5"])])
def test_the_released_manuals_wrapper_gives_way_to_the_confinement(released, wrap, kept):
    settings = stored(released) | {"wrap": wrap.split()}
    query(released, "UPDATE settings SET json = ?", json.dumps(settings))
    assert "no games left" in released.play_confined().stderr
    assert stored(released)["wrap"] == kept
