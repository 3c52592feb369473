"""A stdio bot that misbehaves on request: piped.py MARK [QUIRK ...].

All have the same fleet, and know it. So one that wastes fewer shots, by `waste=N`, always wins.
Each process adds a line to the file MARK.starts, and each game one to MARK.games.
"""

import sys
import time

FLEET = "".join(row.ljust(10, "0") for row in ("11", "222", "333", "4444", "55555")) + "0" * 50

mark = sys.argv[1]
quirks = dict(word.partition("=")[::2] for word in sys.argv[2:])
SHIPS = [index for index, ship in enumerate(FLEET) if ship != "0"]
PLAN = [*range(99, 99 - int(quirks.get("waste", 0)), -1), *SHIPS, *range(100)]


def count(what):
    with open(f"{mark}.{what}", "a+") as file:  # noqa: PTH123 (pathlib is slow to load)
        file.write("\n")
        return file.tell()


def answer(text):
    print(text, end="" if "no-line-break" in quirks else "\n", flush="no-flush" not in quirks)


count("starts")
for request in map(str.strip, sys.stdin):
    if request == "GameOver":
        if "one-game" in quirks:
            break
    elif request == "Board request":
        game = count("games")
        if "says" in quirks:
            print(quirks["says"] * int(quirks.get("times", 1)), file=sys.stderr)
        answer(FLEET)
    else:
        if game >= int(quirks.get("crash-from", 10**9)):
            raise RuntimeError("out of ideas")
        if "greedy" in quirks:
            hoard = b"x" * (150 << 20)
        if "greedy" in quirks or game == int(quirks.get("hang-in", 0)) or "hang" in quirks:
            time.sleep(150)
        time.sleep(float(quirks.get("thinks", 0)))
        if request.count("0") == 100 - int(quirks.get("quits-after", -1)):
            break
        if "debug" in quirks:
            print("thinking hard")
        answer(next(index for index in PLAN if request[index] == "0"))
