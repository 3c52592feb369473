"""The fenced code blocks of the manual, so that tests can run them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]

_FENCED = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def code_blocks(page, language):
    """The text of each block in that language. `page` is a path such as `docs/playing/rules.md`."""
    fenced = _FENCED.findall((ROOT / page).read_text(encoding="utf-8"))
    blocks = [text for marked, text in fenced if marked == language]
    assert blocks, f"{page} has no {language} block"
    return blocks


def console_steps(page):
    """(command, output) for each `$ command` in the page's `console` blocks, in order."""
    steps = []
    for block in code_blocks(page, "console"):
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, output = step.partition("\n")
            steps.append((command, output))
    return steps
