"""What an entry can reach. Everything that it tries for is made by the test."""

import html
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import battleship as package
from battleship.arena.bots.confinement import bubblewrap as sandbox
from battleship.arena.bots.confinement import tools
from tests.arena.running import battleship, need
from tests.docs_examples import ROOT

EXAMPLES = ROOT / "docs/examples"
BARE_BOT = (EXAMPLES / "bare_bot.py").read_text()
PRYING = """
import os, socket, subprocess, sys
def connect(family, address):
    socket.socket(family).connect(address)
reached = []
for name, attempt in ATTEMPTS.items():
    try:
        exec(attempt)
        reached.append(name)
    except Exception:
        pass
print("reached:", *reached, "and no more", file=sys.stderr)
"""


@pytest.fixture
def in_reach(classroom, tmp_path, monkeypatch):
    """By name, a line of Python that works only if it gets at something of the organiser's."""
    monkeypatch.setenv("TEACHERS_KEY", "the-marks")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "marks").touch()
    abstract = f"\0battleship-test-{os.getpid()}"
    with (
        socket.create_server(("127.0.0.1", 0)) as port,
        socket.create_server("socket", family=socket.AF_UNIX),
        socket.create_server(abstract, family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process,
    ):
        yield {
            "file": f"open('{tmp_path}/marks')",
            "entry": f"open('{classroom.folder}/ada/bot.py')",
            "results": f"os.stat('{classroom.out}/state/results.sqlite')",
            "copy": "open('../ada/bot.py', 'a')",
            "variable": "os.environ['TEACHERS_KEY']",
            "port": f"connect(socket.AF_INET, {port.getsockname()})",
            "socket": f"os.chdir('{tmp_path}'); connect(socket.AF_UNIX, 'socket')",
            "abstract": f"connect(socket.AF_UNIX, {abstract!r})",
            "process": f"assert open('/proc/{process.pid}/comm').read() == 'cat\\n'",
            "levels": "import battleship.ai",
            "weights": f"open('{Path(package.__file__).parent}/ai/weights.json')",
            "command": "subprocess.check_output([sys.executable, '-m', 'battleship', 'arena', "
            "'--help'], stderr=subprocess.STDOUT)",
        }


@pytest.mark.parametrize("options", [(), ("--trust",), ("--wrap", "env")])
def test_a_build_and_a_bot_reach_nothing_of_the_organisers(
    classroom, bubblewrap, in_reach, options
):
    prying = PRYING.replace("ATTEMPTS", repr(in_reach))
    classroom.write("ada", {"bot.py": BARE_BOT})
    toml = f'build = "{sys.executable} pry.py"'
    classroom.write("spy", {"pry.py": prying, "bot.py": prying + BARE_BOT, "bot.toml": toml})
    done = classroom.play_confined("--games", 1, *options)
    assert [row["forfeits"] for row in classroom.table()] == ["0", "0"]
    reports = re.findall(r"reached: (.*)and no more", classroom.page("spy"))
    assert [report.split() for report in reports] == [list(in_reach) if options else []] * 2
    assert ("Entries" in done.stderr) == bool(options)


def build_log(classroom, command):
    """What the command prints when it is a confined build."""
    classroom.write("ada", {"go.sh": command, "bot.toml": 'build = "sh go.sh; false"\nrun = "x"'})
    classroom.play_confined("--level", "random")
    return html.unescape(re.search(r"<pre>\$.*?\n(.*?)</pre>", classroom.page("ada"), re.S)[1])


def test_only_its_copy_and_its_scratch_folders_can_be_written(classroom, bubblewrap):
    writable = "awk '$6 ~ /^rw/ {print $5}' /proc/self/mountinfo"
    devices = {
        f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom", "tty", "pts")
    }
    expected = {"/tmp", "/dev/shm", str(classroom.out / "state/copies/ada")}
    assert set(build_log(classroom, writable).split()) - devices == expected


def test_the_sandboxs_own_process_has_no_variable_either(classroom, bubblewrap, monkeypatch):
    monkeypatch.setenv("TEACHERS_KEY", "the-marks")
    log = build_log(classroom, "cat /proc/[0-9]*/environ | tr '\\0' ' '")
    assert "USER=bot" in log
    assert "the-marks" not in log


def test_bots_of_every_kind_play_confined(classroom, bubblewrap):
    need("node", "javac")
    battleship("new-bot", "java", classroom.folder / "java")
    classroom.write("run-bot", {"bot.py": (EXAMPLES / "hunter.py").read_text()})
    by_name = (EXAMPLES / "bare_bot.js").read_text().replace("127.0.0.1", "localhost")
    classroom.write("by-name", {"bot.js": by_name})
    pool = "import multiprocessing\nmultiprocessing.get_context('fork').Pool(2).map(abs, [1])\n"
    classroom.write("workers", {"bot.py": pool + BARE_BOT})
    classroom.play_confined("--games", 2)
    assert [(row["games"], row["forfeits"]) for row in classroom.table()] == [("6", "0")] * 4


def test_faults_are_explained_through_the_confinement(classroom, bubblewrap, waits):
    waits(grace=0.1, start=0.1)
    classroom.write("stuck", {"bot.py": "import time\ntime.sleep(150)"})
    classroom.write(
        "greedy", {"bot.py": "import time\nhoard = b'x' * (150 << 20)\ntime.sleep(150)"}
    )
    classroom.play_confined("--games", 1, "--clock", 1.5, "--memory", 100)
    assert "time.sleep(150)" in classroom.page("stuck")
    assert "more than 100 MB of memory" in classroom.page("greedy")


def test_a_bot_that_floods_its_port_keeps_few_connections(classroom, bubblewrap):
    flood = """
import socket, sys
links = [socket.create_connection(("127.0.0.1", int(sys.argv[1]))) for _ in range(60)]
sys.exit(f"the last got {links[-1].recv(1)}")
"""
    classroom.write("flood", {"bot.py": flood})
    classroom.play_confined("--games", 1, "--level", "random")
    assert re.search("the last got b&#39;&#39;|ConnectionResetError", classroom.page("flood"))


def test_a_tool_is_found_outside_the_system_without_what_lies_beside_it(
    classroom, bubblewrap, tmp_path, monkeypatch
):
    home = tmp_path / "home"
    files = {
        "sdk/1.0/bin/clang": '#!/bin/sh\ncat "$(dirname "$0")/../lib/greeting"',
        "sdk/1.0/lib/greeting": "hello\n",
        "sdk/1.0/credentials": "",
        "sdk/1.0/lib/python3.11/site-packages/battleship/ai/weights.json": "",
        ".local/bin/make": "#!/bin/sh\necho made",
        ".local/share/tokens.json": "",
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
        (home / name).chmod(0o755)
    (home / ".local/bin/clang").symlink_to("../../sdk/1.0/bin/clang")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/.local/bin:/usr/bin:/bin")
    classroom.folder = classroom.folder.rename(home / "sdk/1.0/lib/class")
    classroom.out = home / "sdk/1.0/lib/class-results"
    log = build_log(classroom, f"clang; make; cd {home}; find . -type f ! -path '*/copies/ada/*'")
    shown = {"./sdk/1.0/bin/clang", "./sdk/1.0/lib/greeting", "./.local/bin/make"}
    assert set(log.split()) == {"hello", "made", *shown}


def test_a_version_managers_stand_in_leads_to_the_real_tool(tmp_path, monkeypatch):
    for name, text in {"shims/rustc": f"echo {tmp_path}/1.80", "1.80/bin/rustc": ""}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    assert f"{tmp_path}/1.80/bin" in tools.find_tools().variables["PATH"].split(":")


@pytest.mark.parametrize("bwrap", [None, "echo 'bwrap: No permissions' >&2; exit 1"])
def test_without_confinement_nothing_is_run(classroom, piped, tmp_path, monkeypatch, bwrap):
    (commands := tmp_path / "commands").mkdir()
    if bwrap:
        (commands / "bwrap").write_text(f"#!/bin/sh\n{bwrap}")
        (commands / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(commands))
    classroom.hand_in_three()
    error = classroom.play_confined("--games", 1, status=1).stderr
    assert "Install bubblewrap" in error
    assert "--trust to run them unconfined" in error
    assert ("No permissions" in error, piped.starts()) == (bool(bwrap), 0)

    classroom.play()
    assert classroom.standings() == ["1 ada 2 2 0", "2 bob 2 1 0", "3 cy 2 0 0"]
    assert "no games left" in classroom.play_confined().stderr
    classroom.hand_in("late")
    assert "cannot be confined" in classroom.play_confined(status=1).stderr
    assert piped.starts("late") == 0


def test_another_system_is_told_what_it_takes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(sandbox.CannotConfine, match=r"(?s)takes Linux.*--trust"):
        sandbox.confining_words([], 100)


def test_an_entry_that_failed_confined_plays_again_when_trusted(classroom, bubblewrap):
    classroom.write("ada", {"bot.py": "import battleship.ai\n" + BARE_BOT})
    classroom.play_confined("--games", 3, "--level", "random")
    assert "No module named &#39;battleship.ai" in classroom.page("ada")
    assert classroom.standings()[1] == "2 ada 0 0 2"
    classroom.play()
    assert [row["forfeits"] for row in classroom.table()] == ["0", "0"]


def test_no_link_plays_as_a_classmates_bot(classroom):
    classroom.write("ada", {"bot.py": BARE_BOT})
    (classroom.folder / "whole").symlink_to("ada")
    (classroom.folder / "above").symlink_to("..")
    classroom.write("file", {})
    (classroom.folder / "file/bot.py").symlink_to("../ada/bot.py")
    classroom.write("told", {"bot.toml": f'run = "{sys.executable} bot.py {{port}}"'})
    (classroom.folder / "told/bot.py").symlink_to(classroom.folder / "ada/bot.py")
    classroom.play("--games", 3, "--level", "random")
    reasons = {row["name"]: row["withdrawn"] for row in classroom.table()}
    assert [name for name in sorted(reasons) if not reasons[name]] == ["ada", "random"]
    assert reasons["whole"] == "it is a link, and an entry must be a folder of its own"
    assert "leads out of the folder" in reasons["file"]
