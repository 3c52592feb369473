import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual import events
from textual.geometry import Size

from battleship.core import Cell, Ship
from battleship.terminal.app.board_model import BoardModel, Hull, Mark, Square
from battleship.terminal.app.widgets.boards import arrange
from battleship.terminal.app.widgets.frame import Frame, frame_size
from battleship.terminal.app.widgets.tiles import SCALES
from tests.harness.players import FLEET
from tests.terminal.app.driver import duel, give_turn, playing


@pytest.mark.parametrize("scale", SCALES)
def test_every_kind_of_square_has_its_own_shape(scale):
    here = Cell(1, 1)
    models = [BoardModel(0, "", {here: Square(mark)}) for mark in Mark]
    models += [
        BoardModel(0, "", {here: Square(Mark.MISS)}, latest=[here]),
        BoardModel(0, "", cursor=here),
    ]
    frame = Frame(3, 3, scale, *frame_size(3, 3, scale))
    shapes = {tuple(line.text for line in frame.draw(model)) for model in models}
    assert len(shapes) == len(models)


@given(
    boards=st.integers(1, 8),
    rows=st.integers(1, 26),
    cols=st.integers(1, 26),
    room=st.builds(Size, st.integers(24, 250), st.integers(5, 80)),
    title=st.sampled_from(["bob", "山" * 32, "w" * 40]),
    data=st.data(),
)
def test_boards_fit_their_room_and_the_cursor_can_be_clicked(boards, rows, cols, room, title, data):
    way = arrange(boards, rows, cols, room)
    assert way.size.width <= room.width
    assert way.size.height <= room.height
    cursor = Cell(data.draw(st.integers(0, rows - 1)), data.draw(st.integers(0, cols - 1)))
    model = BoardModel(0, title, fleet=[Hull(26)] * 35, caption=title)
    model.lay(Ship(1, 1, cursor), Mark.BLOCKED)
    frame = Frame(rows, cols, way.scale, *way.frame)
    frame.reveal(cursor)
    lines = [line.text for line in frame.draw(model)]
    assert [cell_len(line) for line in lines] == [way.frame.width] * way.frame.height
    marked = [(line.index("!"), y) for y, line in enumerate(lines) if "!" in line]
    assert {frame.cell_at(*spot) for spot in marked} == {cursor}


async def test_a_resize_keeps_the_game_and_uses_the_room(server):
    async with duel(server, "classic", FLEET) as (ui, bob):
        await bob.say("hello")
        await ui.press(*"j9")

        def span():
            first, last = ui.spot("bob", "A0"), ui.spot("bob", "J9")
            return first and last and (last[0] - first[0], last[1] - first[1])

        for size, expected in [((160, 50), (63, 27)), ((120, 36), (36, 18)), ((60, 22), (18, 9))]:
            await ui.pilot.resize_terminal(*size)
            await ui.until(lambda expected=expected: span() == expected)
            await ui.see("Your turn", "bob: hello", "Aim J9", "? help")
        for size in [(1, 1), (10, 4), (30, 10), (250, 20), (80, 24)]:
            await ui.pilot.resize_terminal(*size)
        await ui.press("enter")
        await ui.see("You fire at J9: miss.")


async def test_a_big_board_scrolls_to_the_cursor_and_by_the_wheel(server):
    async with duel(server, "size=26x26 fleet=2", "1:Y25:H") as (ui, bob):
        await ui.press(*"z25")
        await ui.see_square("bob", "Z25", "[·]")
        assert ui.spot("bob", "A0") is None
        await ui.press("enter")
        await ui.see("You fire at Z25: hit!")
        await give_turn(ui, bob)
        await ui.until(lambda: ui.square("Your fleet", "A25") or ui.square("Your fleet", "B25"))
        await ui.press(*["shift+up", "shift+left"] * 6)
        await ui.see_square("bob", "A0", "[·]")
        x, y = ui.spot("bob", "A0")
        ui.app.post_message(events.MouseScrollDown(None, x, y, 0, 0, 0, False, False, False))
        await ui.until(lambda: ui.spot("bob", "A2") == (x, y))
        await ui.click_square("bob", "A2")
        await ui.see("You fire at A2")


@pytest.mark.parametrize(("setting", "coloured"), [("1", False), ("", True)])
async def test_no_color(server, monkeypatch, setting, coloured):
    monkeypatch.setenv("NO_COLOR", setting)
    async with duel(server) as (ui, bob):
        for cell in ("a0", "e4", "c2"):
            await ui.enter(cell)
            await ui.see("bob to fire")
            await give_turn(ui, bob)
        await ui.press("up")
        marks = {"A0": "X", "E4": "#", "C2": "(○)", "C1": "[·]", "D0": "·"}
        for cell, mark in marks.items():
            await ui.see_square("bob", cell, mark)
        assert ui.square("Your fleet", "A0") == "◄"
        styles = {segment.style for strip in ui.strips for segment in strip if segment.style}
        colours = {colour for style in styles for colour in (style.color, style.bgcolor) if colour}
        assert any(not colour.is_default for colour in colours) == coloured


async def test_the_help_fits_80x24():
    async with playing() as ui:
        await ui.see("Play the computer")
        await ui.press("?")
        await ui.see("The last fleet afloat wins", "rotate", "not shot", "last shot")
        await ui.press("escape")
        await ui.see("Connect to a server")


async def test_paging_a_menu_that_has_no_room():
    async with playing(size=(2, 2)) as ui:
        await ui.until(lambda: ui.app.focused)
        await ui.fill("pageup", "pagedown")
        await ui.pilot.resize_terminal(80, 24)
        await ui.see("► q  Quit")
