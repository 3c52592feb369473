import csv
import json
import subprocess

import pytest

from battleship.arena.contests import cases
from tests.arena.running import battleship, need
from tests.harness.postgres import lacking


class Classroom:
    """A folder of entries that run `piped.py`, and a league of them."""

    def __init__(self, root, piped):
        self.folder, self.out, self._piped = root / "class", root / "class-results", piped
        self.folder.mkdir()

    def hand_in(self, key, *quirks, **settings):
        settings = {"run": self._piped(key, *quirks), "talks": "stdio"} | settings
        (self.folder / key).mkdir(exist_ok=True)
        lines = [f"{word} = {json.dumps(value)}\n" for word, value in settings.items()]
        (self.folder / key / "bot.toml").write_text("".join(lines))

    def hand_in_three(self):
        for key, waste in (("ada", 0), ("bob", 2), ("cy", 4)):
            self.hand_in(key, f"waste={waste}")

    def write(self, key, files):
        (self.folder / key).mkdir(exist_ok=True)
        for name, text in files.items():
            (self.folder / key / name).write_text(text)

    def play(self, *options, **how):
        """Unconfined, since `piped.py` keeps its counts outside its folder."""
        return self.play_confined("--trust", *options, **how)

    def play_confined(self, *options, jobs=1, fleets=0, status=0):
        marks = ("--fleets", fleets) if fleets is not None else ()
        return battleship("league", self.folder, "--jobs", jobs, *marks, *options, status=status)

    def table(self, name="standings.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def marks(self):
        return {row["name"]: row for row in self.table("marks.csv")}

    def standings(self):
        columns = "place", "name", "games", "wins", "forfeits"
        return [" ".join(row[column] for column in columns) for row in self.table()]

    def saved_games(self, *player):
        words = "history", *player, "--db", self.out / "games.db", "--limit", 1000, "--json"
        return {game["game"] for game in json.loads(battleship(*words).stdout)}

    def page(self, name):
        return (self.out / "pages" / f"{name}.html").read_text()


@pytest.fixture
def bubblewrap():
    need("bwrap")
    trial = "bwrap --unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc true"
    if subprocess.run(trial.split(), capture_output=True).returncode:
        lacking("bubblewrap 0.8, and leave to make user namespaces")


@pytest.fixture
def quick_checks(no_pause, waits, monkeypatch):
    """For tests of marks, whose bots are sound at the edges and after GameOver."""
    waits(glance=0.01)
    on_the_edges = cases._on_the_edges
    monkeypatch.setattr(cases, "_on_the_edges", lambda rules: on_the_edges(rules)[:1])


@pytest.fixture
def classroom(tmp_path, piped):
    return Classroom(tmp_path, piped)
