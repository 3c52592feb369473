"""Running a league again plays only what is missing."""

import asyncio
import shutil
import signal

import pytest

from tests.arena.running import started
from tests.harness import PATIENCE, eventually

FINISHED = ["1 ada 4 4 0", "2 bob 4 2 0", "3 cy 4 0 0"]


@pytest.fixture
def played(classroom):
    classroom.hand_in_three()
    classroom.play("--games", 2, "--clock", 20, "--seed", 1)
    return classroom


def test_with_nothing_changed_no_bot_is_started(classroom, piped):
    classroom.hand_in_three()
    classroom.hand_in("crash", "crash-from=1")
    first = classroom.play("--games", 2, "--level", "random").stdout
    starts, page = piped.starts(), classroom.page("cy")
    shutil.rmtree(classroom.out / "pages")
    assert classroom.play().stdout == first
    assert (piped.starts(), classroom.page("cy")) == (starts, page)


def test_a_late_entry_plays_its_own_games_only(played, piped):
    before = played.saved_games()
    played.hand_in("dee", "waste=6")
    played.play()
    assert played.standings() == ["1 ada 6 6 0", "2 bob 6 4 0", "3 cy 6 2 0", "4 dee 6 0 0"]
    assert before < played.saved_games()
    assert piped.games() == 2 * 12


@pytest.mark.parametrize("unchanged", [False, True])
def test_a_resubmission_replaces_that_entrys_games_alone(played, piped, unchanged):
    everybodys, its_own = played.saved_games(), played.saved_games("ada")
    if not unchanged:
        played.hand_in("ada", "waste=6")
    played.play(*["--again", played.folder / "ada"] * unchanged)
    after = ["1 bob 4 4 0", "2 cy 4 2 0", "3 ada 4 0 0"]
    assert played.standings() == (FINISHED if unchanged else after)
    assert played.saved_games() & everybodys == everybodys - its_own
    assert (len(played.saved_games()), piped.games()) == (6, 2 * (6 + 4))


def test_a_withdrawn_entry_comes_back_when_it_is_repaired_or_the_limits_change(classroom, piped):
    classroom.hand_in_three()
    classroom.hand_in("ada", "crash-from=1")
    classroom.play("--games", 2)
    classroom.play("--memory", 2000)
    assert piped.games("ada") == 6
    classroom.hand_in("ada")
    classroom.play()
    assert classroom.standings() == FINISHED


def test_an_entry_that_is_taken_out_and_put_back_keeps_its_games(played, piped, tmp_path):
    (played.folder / "ada").rename(tmp_path / "ada")
    played.play()
    assert played.standings() == ["1 bob 2 2 0", "2 cy 2 0 0"]
    assert not (played.out / "pages/ada.html").exists()
    (tmp_path / "ada").rename(played.folder / "ada")
    played.play()
    assert (played.standings(), piped.games()) == (FINISHED, 2 * 6)


def test_the_number_of_games_can_change(played, piped):
    played.play("--games", 3)
    assert (played.standings()[0], piped.games()) == ("1 ada 6 6 0", 2 * 9)
    played.play("--games", 2)
    assert (played.standings(), piped.games()) == (FINISHED, 2 * 9)


def test_games_under_other_terms_are_not_mixed_in(played):
    for option, earlier in (("--seed", "1"), ("--clock", "20")):
        assert f"played with {option} {earlier}." in played.play(option, 5, status=1).stderr
    assert '--rules "classic".' in played.play("--rules", "quick", status=1).stderr
    played.play("--rules", "classic", "--seed", 1)
    assert played.standings() == FINISHED


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_league_that_is_stopped_goes_on_from_there(classroom, piped, how):
    classroom.hand_in_three()
    classroom.hand_in("ada", "hang-in=2")
    words = "league", classroom.folder, "--games", 2, "--clock", 100, "--jobs", 1, "--trust"
    with started(*words, "--fleets", 0) as league:
        asyncio.run(eventually(lambda: piped.games("ada") == 2 and piped.games() == 8))
        assert "another league is running" in classroom.play(status=1).stderr
        league.send_signal(how)
        output, errors = league.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors
    if how is signal.SIGINT:
        assert league.returncode == 130
        assert "3 games to go" in output
        assert "unfinished" in (classroom.out / "index.html").read_text()
    assert "Playing 3 games" in classroom.play().stderr
    assert (classroom.standings(), piped.games()) == (FINISHED, 2 * (6 + 1))


def test_a_game_whose_result_was_lost_is_not_left_among_the_saved_ones(classroom, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    classroom.hand_in_three()
    with monkeypatch.context() as patch:
        patch.setattr("battleship.arena.league.results.Results.add", fail)
        assert "No space left" in classroom.play("--games", 2, status=1).stderr
    assert len(classroom.saved_games()) == 1
    classroom.play()
    assert (classroom.standings(), len(classroom.saved_games())) == (FINISHED, 6)
