import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core.text import counted, is_word, printable, quote, whole_number


@pytest.mark.parametrize("text", ["Zoë 艦", "می\u200cخواهم", "👩\u200d✈️", "a\u00a0b"])
def test_ordinary_text_is_left_alone(text):
    assert printable(text) == text


SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "text", ["\U0001fa77", "\U0001faff", f"go {SCOTLAND}!", "שלום!\u200f", "\u200eمرحبا\u061c 1"]
)
def test_new_emoji_flags_and_direction_marks_are_left_alone(text):
    assert printable(text) == text
    assert printable(f"{text}\n") == f"{text}\\n"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("1\u200f 2\u200f", r"1\u200f 2\u200f"),
        ("א\u202ea\u2067b", "א" r"\u202ea\u2067b"),
        ("a\U000e0067\U000e007f", r"a\U000e0067\U000e007f"),
        ("🏴\U000e0067", r"🏴\U000e0067"),
        ("\u2065\U000e0fff", r"\u2065\U000e0fff"),
    ],
)
def test_what_could_reorder_or_hide_text_is_spelled_out(text, shown):
    assert printable(text) == shown


def test_a_quote_shows_a_direction_mark():
    assert quote("א\u200f") == "'א" r"\u200f'"


def test_controls_are_spelled_out():
    assert printable("é\x1b[0m\n\u202e\udcff") == r"é\x1b[0m\n\u202e\udcff"


@given(st.text(st.characters()))
def test_no_control_or_line_break_survives(text):
    assert not {unicodedata.category(char) for char in printable(text)} & {"Cc", "Cs", "Zl", "Zp"}


def test_quote_cuts_long_text():
    assert (quote("ab\n", 3), quote("abcd", 3)) == (r"'ab\n'", "'abc...'")


def test_a_whole_number():
    assert (whole_number("0"), whole_number("042")) == (0, 42)


@pytest.mark.parametrize("text", ["", "-1", "+1", "1_0", " 1", "1.0", "٣", "²", "9" * 19])
def test_what_is_not_a_whole_number(text):
    assert whole_number(text) is None


def test_words():
    assert all(is_word(text, "_-") for text in ["a", "7up", "a_b-c", "हिन्दी", "e\u0301"])
    assert not any(is_word(text, "_-") for text in ["", "_a", "a b", "a.b", "a\n", "a🚢"])


def test_counted():
    assert [counted(n, "shot") for n in range(3)] == ["0 shots", "1 shot", "2 shots"]
