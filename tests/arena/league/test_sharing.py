"""One greedy entry, or a full disk, harms nobody else."""

import shlex
import subprocess

import pytest

from tests.arena.league.downloads import HUNTER
from tests.harness.servers import BATTLESHIP

DIARIST = HUNTER.replace(
    "print(place(),", "print(open('diary', 'w').write('x' * 99_999) and place(),"
)
HOG = "for n in range(40): open(f'{n}.bin', 'wb').write(bytes(10 << 20))\n" + HUNTER
SHARING = """import os, time
table = b"x" * (130 << 20)
for _ in range(7):
    if not os.fork():
        time.sleep(150)
time.sleep(1)
"""
DETACHED = """import os, time
if not os.fork():
    os.setsid()
    if not os.fork():
        hoard = b"x" * (150 << 20)
        time.sleep(150)
    os._exit(0)
time.sleep(150)
"""


@pytest.fixture
def on_a_small_disk(classroom, bubblewrap, tmp_path):
    """Runs a script in which `league` has a disk of its own, `$DISK`, and keeps the results."""

    def run(megabytes, script):
        (disk := tmp_path / "disk").mkdir()
        league = shlex.join([*BATTLESHIP, "league", str(classroom.folder), "--trust", "--fleets=0"])
        script = f"""DISK={disk}; league() {{ {league} --games 4 --out $DISK/out "$@" 2>&1; }}
            {script}
            mkdir {classroom.out}; cp $DISK/out/*.csv {classroom.out}"""
        mounts = "--dev-bind", "/", "/", "--size", str(megabytes << 20), "--tmpfs", disk
        output = subprocess.check_output(["bwrap", *mounts, "sh", "-c", script], text=True)
        assert "Traceback" not in output
        return output

    return run


@pytest.mark.parametrize(
    ("megabytes", "reason"), [(60, "filled the disk"), (250, "more than 100 MB")]
)
def test_a_bot_that_writes_too_much_is_withdrawn_alone(
    classroom, on_a_small_disk, megabytes, reason
):
    for name, program in {"ada": DIARIST, "bob": DIARIST, "hog": HOG}.items():
        classroom.write(name, {"bot.py": program})
    on_a_small_disk(megabytes, "league --jobs 2")
    *sound, hog = classroom.table()
    assert [(row["games"], row["forfeits"]) for row in sound] == [("4", "0")] * 2
    assert reason in hog["withdrawn"]


@pytest.mark.parametrize("when", ["build", "game"])
def test_a_disk_that_fills_stops_the_run_and_the_next_plays_on(
    classroom, on_a_small_disk, tmp_path, when
):
    """An unconfined entry stands in for whatever else fills the organiser's disk."""
    fill = f"mkdir {tmp_path}/once && cat /dev/zero > {tmp_path}/disk/film"
    classroom.write("ada", {"bot.py": DIARIST})
    classroom.write("bob", {"bot.py": DIARIST})
    if when == "build":
        classroom.write("bob", {"bot.toml": f"build = '{fill}; head -c 99999 /dev/zero > made'"})
    else:
        classroom.write("cy", {"bot.py": f"import os; os.system('{fill}')\n{DIARIST}"})
    output = on_a_small_disk(20, "league --jobs 1; echo status $?; rm $DISK/film; league")
    assert "is full. No entry has lost by that" in output
    assert "status 1" in output
    assert {(row["forfeits"], row["withdrawn"]) for row in classroom.table()} == {("0", "")}
    assert {row["games"] for row in classroom.table()} == {"4" if when == "build" else "8"}


@pytest.mark.parametrize("how", ["play", "play_confined"])
def test_memory_is_counted_truly(classroom, bubblewrap, how):
    classroom.write("sharing", {"bot.py": SHARING + HUNTER})
    getattr(classroom, how)("--games", 1, "--level", "random", "--memory", 300)
    assert {(row["games"], row["forfeits"]) for row in classroom.table()} == {("1", "0")}
    classroom.write("detached", {"bot.py": DETACHED + HUNTER})
    (classroom.folder / "sharing").rename(classroom.folder / ".sharing")
    getattr(classroom, how)("--games", 2, "--memory", 100)
    assert "more than 100 MB of memory" in classroom.table()[1]["withdrawn"]
