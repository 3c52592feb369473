from xml.etree import ElementTree

from tests.tools import terminal_screenshot as screenshot


async def test_the_picture_can_be_made_and_loads_nothing(server):
    for picture in (await screenshot.take(server), screenshot.PICTURE.read_text("utf-8")):
        root = ElementTree.fromstring(picture)
        kinds = {element.tag.partition("}")[2] for element in root.iter()}
        assert kinds == {"svg", "title", "g", "rect", "path", "text"}
        assert "url(" not in picture
        assert "Yourturn" in "".join(root.itertext())
