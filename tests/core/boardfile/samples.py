"""A small valid file, and strategies for any valid file."""

from hypothesis import strategies as st

CLEAN = "Alice\n3\n4\n2,2,0,0\n0,0,0,0\n0,3,3,3\nBob\n3,0,0,0\n3,0,2,0\n3,0,2,0\n"

# Names that a reader could take for something else.
AWKWARD_NAMES = [
    "1",
    "2",
    "10",
    "0,0,0,0",
    "1,0",
    "--random",
    "--player",
    "--",
    "--help",
    "2:A0:H",
    "Smith, J",
    '"Al"',
    '"',
    ",",
    ";;",
    "a,",
    " padded\t",
    "\ufeff",
    "\ufeffAl",
    "a\x0cb\x85c\u2028d",
    "\0",
    "PK\x03\x04",
    "\x1b[31m[bold]",
    "é" * 64,
    "🚢" * 64,
]

names = st.one_of(
    st.sampled_from(AWKWARD_NAMES),
    st.text('0123,;" \t\ufeff', min_size=1, max_size=4),
    st.text(st.characters(codec="utf-8", exclude_characters="\r\n"), min_size=1, max_size=64),
).filter(str.strip)


def with_line(number, line, text=CLEAN):
    """The text with one line, counted from 1, replaced; or removed, for None."""
    lines = text.split("\n")
    lines[number - 1 : number] = [] if line is None else [line]
    return "\n".join(lines)


def contents(file):
    return file.rows, file.cols, [(player.name, list(player.grid)) for player in file.players]
