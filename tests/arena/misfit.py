"""A raw bot that misbehaves on request: misfit.py FOLDER [QUIRK ...].

It fires at the first cell not shot. Each process that it is or starts leaves its id in FOLDER.
With `once`, only the first process has the quirks.
"""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

FLEET = "".join(row.ljust(10, "0") for row in ("11", "222", "333", "4444", "55555")) + "0" * 50
ADDRESS = "127.0.0.1", int(os.environ["BATTLESHIP_PORT"])
SLEEPER = [sys.executable, "-c", "import time; time.sleep(150)"]

folder, quirks = Path(sys.argv[1]), set(sys.argv[2:])
if "once" in quirks and any(folder.glob("bot-*")):
    quirks = set()
(folder / f"bot-{os.getpid()}").touch()


def third_shot(server):
    """Returns a reply in place of the usual one, if it returns one."""
    print("last words \x1b[31m[bold]", file=sys.stderr)
    (folder / "third-shot").touch()
    if "crash" in quirks:
        raise RuntimeError("out of ideas")
    if "killed" in quirks:
        os.kill(os.getpid(), signal.SIGKILL)
    if "quit" in quirks:
        sys.exit()
    if "hang-up" in quirks:
        server.shutdown(socket.SHUT_RDWR)
    if quirks & {"hang", "hang-up"}:
        time.sleep(150)
    if "slow" in quirks:
        time.sleep(2)
    return "0" if "stumble" in quirks else None


def keeping_clear_of_wrecks(board):
    wrecks = [divmod(at, 10) for at, mark in enumerate(board) if mark == "S"]
    return next(
        at
        for at, mark in enumerate(board)
        if mark == "0" and all(abs(at // 10 - r) + abs(at % 10 - c) > 1 for r, c in wrecks)
    )


def play(server):
    shots, last = -1, None
    for request in map(str.strip, server.makefile()):
        if request == "GameOver" and not quirks & {"deaf", "polite"}:
            return
        shots += 1
        if request == last and "no-repeats" in quirks:
            raise RuntimeError("the board has not changed")
        if request == "GameOver" and "polite" in quirks:
            reply = "bye"
        elif shots == 0 if "counts" in quirks else request == "Board request":
            reply = FLEET.replace("55555", "55550") if "bad-fleet" in quirks else FLEET
        elif "words" in quirks:
            reply = "B4\x1b[2J"
        elif "stuck" in quirks:
            reply = 0
        elif "no-touch" in quirks:
            reply = keeping_clear_of_wrecks(request)
        else:
            reply = (shots == 3 and third_shot(server)) or request.index("0")
        last = request
        if "loud" in quirks:
            for stream in (sys.stdout, sys.stderr):
                print("x" * 100_000, file=stream)
        if "bytewise" in quirks:
            for char in f"{reply}\r\n":
                server.sendall(char.encode())
        else:
            server.sendall(str(reply).encode())
        if "eager" in quirks and shots == 0:
            time.sleep(0.2)
            server.sendall(b"99")


if "stubborn" in quirks:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
if "children" in quirks:
    for detached in {False, sys.platform == "linux"}:
        (folder / f"child-{subprocess.Popen(SLEEPER, start_new_session=detached).pid}").touch()
if "stillborn" in quirks:
    sys.exit("no module named strategy")
if "absent" in quirks:
    time.sleep(150)
if "probes" in quirks:
    socket.create_connection(ADDRESS).close()
while True:
    with socket.create_connection(ADDRESS) as connection:
        play(connection)
    if "loop" not in quirks:
        break
if "diary" in quirks:
    time.sleep(0.05)
    (folder / f"diary-{os.getpid()}").touch()
if "linger" in quirks:
    time.sleep(150)
