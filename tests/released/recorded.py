import json
from pathlib import Path

import pytest

DATA = Path(__file__).with_name("data")
RELEASES = ("1ea7cba", "37ea858")
each_release = pytest.mark.parametrize("release", RELEASES)


def recorded(release, name):
    return json.loads((DATA / release / f"{name}.json").read_text(encoding="utf-8"))
