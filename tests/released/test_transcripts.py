import pytest

from tests.released.transcript import KINDS, TRANSCRIPTS, Replay, is_addition, is_same, steps

pytestmark = pytest.mark.usefixtures("first_seat_starts")
BY_NAME = {path.stem: path for path in TRANSCRIPTS}


@pytest.mark.parametrize("name", BY_NAME)
async def test_the_server_says_what_the_release_said(serve, clock, opened, name):
    await Replay(serve, clock, opened).run(BY_NAME[name])


@pytest.mark.parametrize("name", ["duel", "errors", "hints", "resume", "three-players-salvo"])
async def test_it_says_the_same_over_websocket(serve, clock, opened, name):
    await Replay(serve, clock, opened, text_port="web").run(BY_NAME[name])


def test_every_kind_of_line_is_in_a_transcript_unless_it_needs_a_failing_disk():
    heard = {
        text.split()[0] for path in TRANSCRIPTS for *_, what, text in steps(path) if what == "<"
    }
    assert KINDS - heard == {"PAUSED", "RESUMED"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ann < TURN ann 1 60\n", "ann < TURN ann 1 6\n"),
        ("ann < TURN ann 1 60\n", ""),
        ("ann < READY ben\n", "ann < READY ben\nann > PING\nann < AWAY ben\n"),
    ],
    ids=["changed", "surplus", "missing"],
)
async def test_a_difference_is_noticed(serve, clock, opened, tmp_path, old, new):
    text = BY_NAME["duel"].read_text(encoding="utf-8").replace(old, new, 1)
    (edited := tmp_path / "edited.txt").write_text(text, encoding="utf-8")
    with pytest.raises(AssertionError, match="the server sent"):
        await Replay(serve, clock, opened).run(edited)


def test_only_what_the_protocol_allows_may_be_added():
    assert is_same("TURN ann 1 60", "TURN ann 1 60 more")
    assert not is_same("TURN ann 1 60", "TURN ann 1")
    assert is_addition("CHALLENGE ann", hints=False)
    assert is_addition("# a new hint", hints=True)
    assert not is_addition("# a new hint", hints=False)
    assert not is_addition("FLEET ben 110", hints=True)
