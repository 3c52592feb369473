"""The Python libraries that the organiser gives the whole class. Nothing of a student's is read."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from battleship.arena.bots.folders import remove_copy
from battleship.arena.league.out import Out, read_given
from battleship.core.errors import BattleshipError
from battleship.core.text import printable, printable_lines

# `pip freeze` lists this package too, and an index may have a stranger's of the same name.
_OURSELVES = re.compile(r"battleship\s*($|[=<>~!@;\[])|.*#egg=battleship\b", re.IGNORECASE)
_ANOTHER_FILE = re.compile(r"(-[rc]|--requirement|--constraint)[\s=]*(?!\w+://)([^\s=].*)")


@dataclass(frozen=True, slots=True)
class Requirements:
    lines: tuple[str, ...]
    path: Path

    @classmethod
    def read(cls, path: Path) -> "Requirements":
        lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in read_given(path).splitlines())
        return cls(tuple(line for line in lines if line and not _OURSELVES.match(line)), path)

    def install(self, out: Out) -> None:
        """In place of the earlier ones, which stay if it fails."""
        home, fresh = self.path.absolute().parent, out.scratch / "libraries"
        fresh.mkdir(parents=True)
        listed = out.scratch / "requirements.txt"
        lines = (
            f'{more[1]} "{(home / more[2]).as_posix()}"'
            if (more := _ANOTHER_FILE.fullmatch(line))
            else line
            for line in self.lines
        )
        listed.write_text("\n".join(lines), "utf-8-sig")
        pip = sys.executable, "-P", "-m", "pip", "--disable-pip-version-check", "--no-input"
        command = *pip, "install", "--quiet", "--target", str(fresh), "--requirement", str(listed)
        done = subprocess.run(command, cwd=home, capture_output=True, text=True, errors="replace")
        if done.returncode:
            cause = printable_lines(
                done.stderr.strip()[-2000:].replace(str(listed), self.path.name)
            )
            raise BattleshipError(f"cannot install {printable(str(self.path))}:\n{cause}")
        if out.libraries.exists():
            remove_copy(out.libraries)
        fresh.rename(out.libraries)
