"""From a folder to standings, whatever is in the folder."""

import json
from unittest.mock import ANY

import pytest

from battleship.arena.league.starting import OUTPUT_A_GAME
from tests.arena.running import battleship


def test_standings_and_a_cross_table(classroom):
    classroom.hand_in_three()
    classroom.hand_in("twin", "waste=4")
    (classroom.folder / "late.py").touch()
    (classroom.folder / "__MACOSX").mkdir()
    done = classroom.play("--games", 4, jobs=2)
    assert classroom.standings() == [
        "1 ada 12 12 0",
        "2 bob 12 8 0",
        "3 cy 12 2 0",
        "3 twin 12 2 0",
    ]
    assert list(classroom.table("cross-table.csv")[2].values()) == ["cy", "0", "0", "", "2"]
    best = classroom.table()[0]
    assert 1500 < int(best["rating_low"]) < int(best["rating"]) < int(best["rating_high"])
    assert "Not entered: late.py." in done.stderr
    assert "with your permissions" in done.stderr


def test_its_games_can_be_listed_replayed_and_reviewed(classroom):
    classroom.hand_in("ada", name="Ada L")
    classroom.play("--games", 2, "--level", "random")
    code, _ = classroom.saved_games("ada-l")
    db = "--db", classroom.out / "games.db"
    assert "Ada-L" in battleship("replay", code, *db).stdout
    shots = json.loads(battleship("review", code, *db, "--json").stdout)["shots"]
    assert {shot["player"] for shot in shots} == {"Ada-L", "random"}


def test_an_entry_is_built_once_in_a_copy(classroom, tmp_path):
    classroom.hand_in_three()
    classroom.hand_in("ada", build=f"echo made | tee -a made {tmp_path}/builds")
    classroom.play("--games", 1)
    classroom.play("--games", 2)
    assert (tmp_path / "builds").read_text() == "made\n"
    assert [path.name for path in (classroom.folder / "ada").iterdir()] == ["bot.toml"]
    assert "\nmade</pre>" in classroom.page("ada")


def test_broken_entries_are_withdrawn_with_the_reason(classroom, piped):
    classroom.hand_in_three()
    classroom.hand_in("crash", "crash-from=1")
    classroom.hand_in("lost", run="./nothing")
    classroom.hand_in("typo", build="echo 'missing ;' >&2; exit 1")
    (classroom.folder / "empty").mkdir()
    classroom.play("--games", 4)
    assert classroom.standings()[:4] == [
        "1 ada 8 8 0",
        "2 bob 8 4 0",
        "3 cy 8 0 0",
        "4 crash 0 0 3",
    ]
    reasons = {row["name"]: row["withdrawn"] for row in classroom.table()}
    assert reasons["crash"].startswith("it forfeited 3 of its 3 games")
    assert "status 127 before it answered" in reasons["lost"]
    assert reasons["typo"] == "its build exited with status 1"
    assert reasons["empty"] == "there is no program in the folder"
    assert (piped.games("crash"), piped.starts("typo")) == (3, 0)
    assert "RuntimeError: out of ideas" in classroom.page("crash")
    assert "\nmissing ;" in classroom.page("typo")


def test_an_entry_that_hangs_costs_three_games_time(classroom, piped, waits):
    waits(grace=0.1, glance=0.1)
    classroom.hand_in("stuck", "hang")
    classroom.play("--games", 50, "--level", "random", "--clock", 0.2)
    assert classroom.standings() == ["1 random 0 0 0", "2 stuck 0 0 3"]
    assert piped.games("stuck") == 3
    assert "time.sleep(150)" in classroom.page("stuck")


@pytest.mark.parametrize("game", [1, 4, 7])
def test_wins_over_a_withdrawn_entry_pad_no_record(classroom, game):
    classroom.hand_in_three()
    classroom.hand_in("fragile", f"crash-from={game}")
    classroom.hand_in("ada", "waste=1")
    classroom.play("--games", 4)
    assert classroom.standings() == ["1 ada 8 8 0", "2 bob 8 4 0", "3 cy 8 0 0", ANY]
    assert classroom.standings()[3].startswith("4 fragile 0 0 ")


def test_memory_is_capped(classroom):
    classroom.hand_in("greedy", "greedy")
    classroom.play("--games", 3, "--level", "random", "--memory", 100)
    assert "more than 100 MB of memory" in classroom.table()[1]["withdrawn"]


def test_debug_output_is_capped_and_shown_to_its_author_alone(classroom):
    classroom.hand_in("ada", "says=secret-plan", "times=100000")
    classroom.hand_in("bob", "says=<script>x</script>", "waste=2")
    classroom.play("--games", 2)
    assert 0 < classroom.page("ada").count("secret-plan") < 2 * OUTPUT_A_GAME / len("secret-plan")
    assert "bytes left out" in classroom.page("ada")
    assert "&lt;script&gt;x" in classroom.page("bob")
    others = [path for path in classroom.out.rglob("*.html") if path.name != "ada.html"]
    assert len(others) == 3
    assert not [path for path in others if "secret-plan" in path.read_text()]


def test_names_stay_apart_and_none_is_a_formula(classroom):
    classroom.hand_in("ada", "waste=0")
    classroom.hand_in("bob", "waste=2", name="Ada")
    classroom.hand_in("cy", "waste=4", name='=HYPERLINK("x")')
    classroom.hand_in("random", "waste=6")
    classroom.hand_in("李, Zoë", "waste=8")
    classroom.play("--games", 1, "--level", "random", "--seed", 1)
    names = {"ada", "Ada (bob)", '\'=HYPERLINK("x")', "random", "李, Zoë", "random (built in)"}
    assert {row["name"] for row in classroom.table()} == names
    assert set(classroom.table("cross-table.csv")[0]) == {"wins against", *names}
    assert len(list((classroom.out / "pages").iterdir())) == len(names) - 1


def test_a_wrapper_that_does_not_work_is_not_blamed_on_the_entries(classroom, piped):
    classroom.hand_in_three()
    assert "no command 'bwarp'" in classroom.play_confined("--wrap", "bwarp", status=2).stderr
    assert "--wrap does not work" in classroom.play_confined("--wrap", "env --x", status=1).stderr
    assert "not both" in classroom.play("--wrap", "env", status=2).stderr
    assert piped.starts() == 0
    classroom.play_confined("--wrap", "env", "--games", 1)
    assert classroom.standings() == ["1 ada 2 2 0", "2 bob 2 1 0", "3 cy 2 0 0"]


def test_the_results_overwrite_nobodys_files(classroom, tmp_path):
    assert "has no entries" in classroom.play(status=1).stderr
    classroom.hand_in_three()
    for inside in (classroom.folder, classroom.folder / "ada" / "out"):
        assert "a folder of its own" in classroom.play("--out", inside, status=1).stderr
    (tmp_path / "index.html").write_text("mine")
    assert "overwrite its index.html" in classroom.play("--out", tmp_path, status=1).stderr
    assert (tmp_path / "index.html").read_text() == "mine"


def test_results_among_the_entries_are_no_entry(classroom):
    classroom.hand_in_three()
    classroom.out = classroom.folder / "results"
    for _ in range(2):
        classroom.play("--out", classroom.out, "--games", 1)
    assert len(classroom.standings()) == 3
