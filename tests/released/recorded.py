import json
from pathlib import Path

DATA = Path(__file__).with_name("data")


def recorded(name):
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
