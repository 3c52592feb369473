from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import Cell, Malformed, Result, Rules
from battleship.protocol import commands, messages
from battleship.protocol.commands import VERBS, Command, parse_command
from battleship.protocol.lines import LineReader
from battleship.protocol.names import check_name, name_key
from battleship.protocol.parsing import parse_message

RULES = Rules.parse("russian players=3")
B4, B5 = Cell(4, 1), Cell(5, 1)
WORDS = st.sampled_from(
    ["B4", "@bob", "-", "7", "SUNK", "vs=", "limit=9", "before=X", "size=9x9", "yes", "9" * 5000]
) | st.text(max_size=8)


def lines_of(chunks, limit=20):
    reader, lines = LineReader(limit), []
    for chunk in chunks:
        reader.feed(chunk)
        while True:
            try:
                if (line := reader.next_line()) is None:
                    break
            except Malformed as error:
                line = type(error)
            lines.append(line)
        assert len(reader.unread) <= limit + 1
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
    assert isinstance(answer, Command | None) or answer.replace("\xa0", " ").isprintable()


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
        messages.Rank(None, "al", -2.5, 1, 0, 9, 3),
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
