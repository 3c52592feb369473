import re

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from battleship.core.cells import column_name
from battleship.text.grids import Picture, Screen, ship_glyphs

STYLE = re.compile(r"\x1b\[[0-9;]*m")


def picture(grid, cols, title="Al", faulty=()):
    glyphs = ship_glyphs({id_: str(id_) for id_ in grid if id_}, faulty)
    return Picture(title, cols, grid, glyphs, "")


def test_ids_of_several_digits_line_up():
    assert list(Screen().draw([picture([120, 0, 7, 0, 33, 7], 3, faulty={33})])) == [
        "Al",
        "     A    B    C",
        "0  120    .    7",
        "1    .  [33]   7",
    ]


def test_a_wide_board_comes_in_even_slices_that_show_every_cell_once():
    grid = list(range(100, 300))
    slices = "\n".join(Screen(width=60).draw([picture(grid, 100)])).split("\n\n")
    shown = {}
    for piece in slices:
        title, letters, *rows = piece.splitlines()
        first, *_, last = letters.split()
        assert title == f"Al, columns {first} to {last}"
        assert len(letters.split()) == 10
        for number, *cells in map(str.split, rows):
            shown |= {
                f"{col}{number}": id_ for col, id_ in zip(letters.split(), cells, strict=True)
            }
    assert shown == {f"{column_name(n % 100)}{n // 100}": str(id_) for n, id_ in enumerate(grid)}


def test_grids_start_level_under_wide_and_narrow_names():
    lines = list(Screen().draw([picture([1], 1, "艦隊艦隊"), picture([1], 1, "Bo")]))
    assert lines == ["艦隊艦隊    Bo", "   A           A", "0  1        0  1"]


def test_ships_and_faults_have_colours_of_their_own():
    *_, row = Screen(colour=True).draw([picture(list(range(11)), 11, faulty={10})])
    _, *cells = re.findall(r"\x1b\[([0-9;]{1,})m[^\x1b]+\x1b\[0m", row)
    assert len(set(cells)) == 11


@given(
    st.lists(st.text(min_size=1, max_size=64), min_size=1, max_size=4),
    st.integers(1, 40),
    st.integers(12, 120),
    st.sampled_from(["utf-8", "ascii"]),
)
def test_any_names_fit_the_screen_as_text_and_colour_adds_only_colour(
    titles, cols, width, encoding
):
    pictures = [picture(list(range(cols * 2)), cols, title) for title in titles]
    plain = list(Screen(width, False, encoding).draw(pictures))
    assert max(map(cell_len, plain)) <= width
    assert not re.search("[\x00-\x1f\x7f-\x9f\u202a-\u202e]", "".join(plain))
    assert "".join(plain).isascii() or encoding != "ascii"
    coloured = Screen(width, True, encoding).draw(pictures)
    assert [STYLE.sub("", line).rstrip(" ") for line in coloured] == plain
