"""Ten students' work as it really arrives, and the downloads that each site makes of it."""

import io
import tarfile
import zipfile
from importlib.resources import files


def starter(name):
    return (files("battleship.arena.bots") / "starters" / name).read_text()


HUNT = """beside = [c for c in unshot for d in (-1, 1, -COLS, COLS)
              if 0 <= c + d < len(board) and board[c + d] == "X"]
    return (beside or [c for c in unshot if (c + c // COLS) % 2] or unshot)[0]"""
HUNTER = starter("bot.py").replace("return random.choice(unshot)", HUNT)
FLEET = "".join(row.ljust(10, "0") for row in ("11", "222", "333", "4444", "55555")).ljust(100, "0")
RUST = f"""use std::io::BufRead;
fn main() {{
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {{
        if line == "Board request" {{ println!("{FLEET}"); }}
        else if let Some(cell) = line.find('0') {{ println!("{{cell}}"); }}
    }}
}}
"""
JUNIT = "package edu;\nimport org.junit.jupiter.api.Test;\nclass BotTest { @Test void t() {} }"
MAKEFILE = "ships: src/bot.c\r\n\t$(CC) -Iinclude -DDEPTH=2 -o $@ $<\r\n"


def _bytes(data):
    return data if isinstance(data, bytes) else data.encode()


def zipped(contents):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in contents.items():
            archive.writestr(name, each)
    return data.getvalue()


def tarred(contents):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, each in contents.items():
            info = tarfile.TarInfo(name)
            info.size = len(_bytes(each))
            archive.addfile(info, io.BytesIO(_bytes(each)))
    return data.getvalue()


def write(folder, contents):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_bytes(data))
    return folder


WORK = {
    "Ada Lovelace": {
        "mybot/bot.py": HUNTER,
        "mybot/bot.toml": starter("bot.toml") + 'name = "Dreadnought"\n',
        "report.pdf": "%PDF",
    },
    "Bob O'Neil": {"bot.py": starter("bot.py")},
    "Cleo Müller": {
        "pom.xml": "<project/>",
        "src/main/java/edu/Bot.java": "package edu;\n" + starter("Bot.java"),
        "src/test/java/edu/BotTest.java": JUNIT,
    },
    "Dev Patel": {
        "Makefile": MAKEFILE,
        "src/bot.c": '#include "Ships.h"\n' + starter("bot.c"),
        "include/ships.h": "static const int depth = DEPTH;\n".encode("utf-16"),
        "plot.py": "import matplotlib",
    },
    "Eve Stone": {
        "Cargo.toml": '[package]\nname = "sea-dog"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/main.rs": RUST,
        "target/debug/deps/old.rs": "",
    },
    "Finn Berg": {
        "bot.py": HUNTER.replace("% 2]", "% 3 == 0]"),
        ".venv/pyvenv.cfg": "",
        ".venv/lib/python3.12/site-packages/pip/__main__.py": "",
    },
    "Gia Rossi": {
        "bot/main.py": HUNTER.replace("% 2]", "% 2 == 0]") + 'open("Data\\\\moves.txt")\n',
        "bot/data/moves.txt": "",
        "bot/test_main.py": "import pytest",
        "notes.txt": "",
    },
    "Hal Kim": {"index.js": starter("bot.js"), "package.json": "{}", "README.md": ""},
    "Ida Novak": {"mine.py": "# All my own work\n" + HUNTER.replace("beside", "near")},
    "Jo Park": {"bot.py": "import torchlight\n" + HUNTER},
}
IDS = {name: 501 + number for number, name in enumerate(WORK)}


def uploads(name):
    """A lone file goes up as it is."""
    work = WORK[name]
    if len(work) == 1:
        return work
    if name == "Dev Patel":
        return {"ships.tar.gz": tarred(work)}
    if name == "Gia Rossi":  # PowerShell's
        return {"hw.zip": zipped({path.replace("/", "\\"): data for path, data in work.items()})}
    if name == "Hal Kim":
        return {"all.zip": zipped({"code.zip": zipped(work), "__MACOSX/._code.zip": ""})}
    return {"my bot.zip": zipped(work)}


def moodle(ending="_/", names=WORK):
    """The `ending` is "/" since Moodle 4.1, and "_" without folders."""
    text = {f"Kit Lee_600_assignsubmission_onlinetext{ending}onlinetext.html": "sorry"}
    return text | {
        f"{name}_{IDS[name]}_assignsubmission_file{ending}{file}": data
        for name in names
        for file, data in uploads(name).items()
    }


def squashed(name):
    return "".join(filter(str.isalpha, "".join(name.lower().split()[::-1])))


def canvas(names=WORK):
    contents = {"leekit_600_text.html": "sorry"}
    for name in names:
        for file, data in uploads(name).items():
            late, again = (
                ("LATE_", file.replace(".", "-1.", 1)) if IDS[name] % 2 == 0 else ("", file)
            )
            contents[f"{squashed(name)}_{late}{IDS[name]}_{9000 + IDS[name]}_{again}"] = data
    return contents


def classroom(names=WORK):
    return {
        f"sea-battle-submissions/sea-battle-{squashed(name)}-dev/{path}": data
        for name in names
        for path, data in (WORK[name] | {".git/HEAD": "", ".github/workflows/a.yml": ""}).items()
    }


def moodle_sheet():
    rows = [
        'Identifier,"Full name","Email address",Status,Grade,"Maximum grade",'
        '"Grade can be changed","Last modified (submission)","Last modified (grade)"',
        *(
            f'"Participant {number}","{name}",s{number}@example.org,Submitted,,20.00,Yes,'
            '"Friday, 1 May 2026, 9:15 AM",-'
            for name, number in (IDS | {"Kit Lee": 600}).items()
        ),
    ]
    return "\ufeff" + "\n".join(rows) + "\n"


def canvas_sheet():
    rows = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71),Battleship (72),Current Score",
        ",,,,,,Manual Posting,",
        "    Points Possible,,,,,5.00,20.00,(read only)",
        *(
            f'"{", ".join(name.split()[::-1])}",{number},00{number},s{number},CS1,4.50,,90.00'
            for name, number in (IDS | {"Kit Lee": 600}).items()
        ),
    ]
    return "\n".join(rows) + "\n"


WHEEL_NAME = "torchlight-1.0-py3-none-any.whl"


def wheel():
    facts = {
        "METADATA": "Metadata-Version: 2.1\nName: torchlight\nVersion: 1.0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    return zipped(
        {"torchlight.py": ""} | {f"torchlight-1.0.dist-info/{k}": v for k, v in facts.items()}
    )
