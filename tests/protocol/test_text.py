from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battleship.core import Cell, Malformed, Result, Rules
from battleship.core.text import printable
from battleship.protocol import commands, messages, moderation, nudges, sign_in, tournaments
from battleship.protocol.commands import Command
from battleship.protocol.lines import LineReader, check_line
from battleship.protocol.names import check_name, name_key
from battleship.protocol.parsing import parse_message
from battleship.protocol.verbs import VERBS, parse_command

RULES = Rules.parse("russian players=3")
B4, B5 = Cell(4, 1), Cell(5, 1)
WORDS = st.sampled_from(
    ["B4", "@bob", "-", "7", "SUNK", "vs=", "limit=9", "before=X", "size=9x9", "yes", "9" * 5000]
) | st.text(max_size=8)


def lines_of(chunks, limit=20):
    reader, lines = LineReader(limit), []
    for chunk in chunks:
        for data in reader.feed(chunk):
            try:
                line = check_line(data, limit)
            except Malformed as error:
                line = type(error)
            lines.append(line)
        assert len(reader.unfinished) <= limit + 1
    return lines


@given(st.lists(st.binary(max_size=12) | st.sampled_from([b"\n", b"\r\n", "é".encode()])))
def test_lines_and_errors_are_the_same_however_the_bytes_are_cut(chunks):
    whole = b"".join(chunks)
    assert lines_of(chunks) == lines_of([whole]) == lines_of(bytes([byte]) for byte in whole)


@given(st.sampled_from(list(VERBS)) | st.text(), st.lists(WORDS, max_size=5))
def test_any_command_parses_or_is_refused_in_printable_words(verb, words):
    try:
        answer = parse_command(" ".join([verb, *words]))
    except Malformed as error:
        answer = str(error)
    assert isinstance(answer, Command | None) or printable(answer) == answer


NAMES = st.sampled_from(["al", "Zoë", "李", "o.k_-", "7up", "private", "RANDOM", "limit"])
CODES = st.text("ABK279", min_size=1, max_size=6)
RULE_WORDS = st.sampled_from(["", "salvo", "russian clock=30", "fleet=Raft:2,3"])
LEVELS = st.none() | st.sampled_from(["easy", "Hard"])
ROWS = st.integers(1, commands.MAX_ROWS)
CELLS = st.lists(st.builds(Cell, st.integers(0, 25), st.integers(0, 25)), min_size=1, max_size=3)
FIELDS = {
    commands.Hello: st.tuples(NAMES, st.none() | CODES) | st.just((None, None)),
    commands.Play: st.tuples(RULE_WORDS, LEVELS, st.booleans()),
    commands.Create: st.tuples(
        RULE_WORDS, st.booleans(), st.lists(NAMES, max_size=3).map(tuple), st.booleans()
    ),
    commands.Decline: st.tuples(st.none() | CODES),
    commands.Cancel: st.tuples(st.none() | CODES),
    commands.Fill: st.tuples(LEVELS),
    commands.Status: st.tuples(NAMES, CODES) | st.just(()),
    commands.Seen: st.tuples(CODES),
    commands.Name: st.tuples(NAMES),
    commands.Ignore: st.tuples(st.sampled_from(["block", "mute"]), NAMES, st.booleans()),
    commands.Confirm: st.tuples(st.booleans()),
    commands.Join: st.tuples(CODES),
    commands.Watch: st.tuples(CODES),
    commands.Place: st.tuples(st.just("1:A0:H 2:B2:V"), st.booleans()) | st.just(("", True)),
    commands.Fire: st.tuples(st.none() | NAMES, CELLS),
    commands.Say: st.tuples(
        st.lists(NAMES | st.just("QUIT"), min_size=1, max_size=9).map(" ".join)
    ),
    commands.History: st.tuples(st.none() | NAMES, st.none() | CODES, ROWS),
    commands.Replay: st.tuples(CODES),
    commands.Review: st.tuples(CODES),
    commands.Profile: st.tuples(st.none() | NAMES),
    commands.Top: st.tuples(ROWS, st.integers(0, 500), st.sampled_from([None, "people", "bots"])),
    commands.Record: st.tuples(st.none() | NAMES),
    commands.CheckRules: st.tuples(RULE_WORDS),
    commands.Bot: st.tuples(st.booleans()),
    commands.Hints: st.tuples(st.booleans()),
    commands.Qr: st.tuples(NAMES),
    commands.Ping: st.tuples(st.none() | NAMES),
    commands.Raw: st.tuples(LEVELS),
    tournaments.Host: st.tuples(
        st.sampled_from(tournaments.FORMATS),
        RULE_WORDS,
        *[st.none() | ROWS] * 5,
        *[st.booleans()] * 3,
    ),
    tournaments.Amend: st.tuples(
        CODES,
        st.none() | st.sampled_from(tournaments.FORMATS),
        RULE_WORDS,
        ROWS,
        *[st.none() | ROWS] * 4,
        *[st.none() | st.booleans()] * 3,
    ),
    tournaments.Separate: st.tuples(CODES, NAMES, NAMES, st.booleans()),
    **{kind: st.tuples(CODES) for kind in tournaments.ForTournament.__subclasses__()},
    tournaments.Remove: st.tuples(CODES, NAMES),
    tournaments.Correct: st.tuples(CODES, ROWS, NAMES, st.booleans()),
    tournaments.Pairings: st.tuples(CODES, st.none() | ROWS),
    tournaments.Export: st.tuples(CODES, st.booleans()),
    tournaments.ListTournaments: st.tuples(st.none() | CODES),
    sign_in.SignIn: st.tuples(NAMES, st.sampled_from(["once-1", "otter zebra"])),
    sign_in.SignOut: st.tuples(NAMES | st.just("others"), CODES) | st.just(()),
    nudges.NudgesOn: st.tuples(st.just("https://push.example/a"), NAMES, NAMES, NAMES),
    nudges.NudgeSeen: st.tuples(CODES),
    moderation.Password: st.tuples(st.sampled_from(["x", "open sesame"])),
    moderation.ListPlayers: st.tuples(st.none() | NAMES, st.integers(0, 500)),
    moderation.Moderate: st.tuples(st.just("ban"), NAMES)
    | st.tuples(st.just("rename"), NAMES, NAMES),
}
KINDS = [
    kind
    for module in (commands, moderation, nudges, sign_in, tournaments)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Command) and not kind.__subclasses__()
]


@settings(max_examples=25)
@given(st.data())
def test_every_command_reads_back_from_its_line(data):
    written = [kind(*data.draw(FIELDS.get(kind, st.just(())))) for kind in KINDS]
    written += [commands.Ignore(w, "al", on) for w in ("block", "mute") for on in (True, False)]
    assert [parse_command(str(command)) for command in written] == written
    assert {str(command).split()[0] for command in written} == set(VERBS)


@pytest.mark.parametrize("text", ["a\nRESIGN", "a\rRESIGN"])
def test_no_field_can_start_a_second_command(text):
    for command in (
        commands.Say(text),
        commands.Hello("al", text),
        commands.Play("", text),
        commands.Create(text, private=False),
        commands.Fire(text, [B4]),
    ):
        with pytest.raises(Malformed, match="line break"):
            str(command)


@given(st.sampled_from(list(messages.KINDS)) | st.text(), st.lists(WORDS, max_size=9))
def test_any_server_line_parses_or_is_refused_and_holds_no_control_character(kind, words):
    try:
        text = str(parse_message(" ".join([kind, *words])))
    except Malformed as error:
        text = str(error)
    assert not [char for char in text if char < " " or "\x7f" <= char < "\xa0"]


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("  fire @Bob b4\tB5 ", commands.Fire("Bob", [B4, B5])),
        ("Play salvo VS=Hard", commands.Play("salvo", "Hard")),
        ("CREATE PRIVATE quick", commands.Create("quick", private=True)),
        ("history limit=5 al before=x7", commands.History("al", "X7", 5)),
        ("place 1:A0:H random", commands.Place("1:A0:H", fill_at_random=True)),
    ],
)
def test_commands_are_read_in_any_case_and_order(line, command):
    assert parse_command(line) == command


@pytest.mark.parametrize(
    "message",
    [
        messages.Game("X7", ("al", "Zoë", "李"), RULES),
        messages.Turn("al", 5, None),
        messages.Shot("al", "bob", B4, Result.HIT),
        messages.Shot("al", "bob", B4, Result.SUNK, "B5", (B4, B5)),
        messages.Over(None, "aborted"),
        messages.Past(
            "X7", datetime(2027, 1, 2, tzinfo=UTC), ("a", "b"), "a", "sunk", 9, True, RULES
        ),
        messages.Rank(None, "al", -2.5, 1, 0, 9, 3, 1, 0, True),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n", "\r\n", " later=field\n"])
def test_lines_read_back_and_extra_fields_are_ignored(message, ending):
    assert parse_message(f"{message}{ending}") == message


@pytest.mark.parametrize("line", ["", "# OVER al sunk", "WEATHER stormy"])
def test_hints_and_unknown_kinds_are_skipped(line):
    assert parse_message(line) is None


@pytest.mark.parametrize("name", ["a", "7up", "Zoë", "李小龍", "अनु", "o.k_-", "x" * 32])
def test_names_may_be_in_any_script(name):
    assert check_name(name) == name


@pytest.mark.parametrize("name", ["", "-", "_a", "a,b", "a b", "@a", "a\u202e", "🚢", "x" * 33])
def test_names_that_could_confuse_a_line_are_refused(name):
    with pytest.raises(Malformed, match="is no name"):
        check_name(name)


def test_spellings_of_one_name_share_a_key():
    assert len({name_key(check_name(n)) for n in ("Straße", "STRASSE", "ｓtrasse")}) == 1
    assert check_name("Zoe\u0308") == "Zoë"
