"""What can be told from a bot's source code, in any language, without running it."""

import codecs
import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from battleship._defaults import PORT_VARIABLE

HEADERS = ".h", ".hpp", ".hh", ".hxx"
SUFFIXES = {
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".java", ".kt", ".c", ".cpp", ".cc", ".cxx", ".c++"),
    *(".rs", ".go", ".cs", ".rb", ".sh", *HEADERS),
}
_MOST_BYTES = 1 << 20
_TEST = re.compile(
    r"(^|/)((?i:tests?)/|__tests__/|test_[^/]*$|conftest\.py$|setup\.py$|module-info\.java$)"
    r"|(_test|\.test|\.spec|\.config|Tests?)\.\w+$"
)
_TEST_LIBRARY = re.compile(r"^\s*import\s+(static\s+)?(org\.)?(junit|testng)\b", re.MULTILINE)
_SOCKET = re.compile(
    rf"\b(import|from)\b[\w, ]*\bsocket\b|[Ss]ocket\s*[(.]|java\.net|[\"'](node:)?net[\"']|asio\b"
    rf"|TcpStream|TcpClient|open_connection|battleship\.client|/dev/tcp|{{port}}|{PORT_VARIABLE}"
)
_STDIN = re.compile(
    r"(?i:stdin)|System\.in|\bcin\b|\b(input|scanf|getchar)\s*\(|Console\.ReadLine|fileinput"
    r"|\b(read|readFileSync|readSync|open)\(\s*0\b"
)
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_SCRIPT_COMMENT = r"#[^\n]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)"
_C_COMMENT = r"\bpackage [\w.]+;|//[^\n]*|/\*.*?(?:\*/|\Z)"


def is_source(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def text_of(path: Path) -> str:
    """Its first megabyte."""
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")


def without_tests(folder: Path, files: Iterable[Path]) -> list[Path]:
    """The source files, without tests and tools' settings unless there is nothing else."""
    sources = list(filter(is_source, files))
    return [
        path
        for path in sources
        if not _TEST.search(path.as_posix()) and not _TEST_LIBRARY.search(text_of(folder / path))
    ] or sources


def speaks_the_protocol(source: Path) -> bool:
    return bool(re.search("Board request|GameOver|run_bot", text_of(source)))


def talks_on_stdio(texts: Iterable[str]) -> bool:
    whole = "\n".join(texts)
    return bool(_STDIN.search(whole)) and not _SOCKET.search(whole)


def quoted_in(text: str) -> set[str]:
    return {found[1:-1] for found in re.findall(_STRING, text)}


def signature(sources: Iterable[Path]) -> str:
    """Equal for programs that differ only in comments, layout, and names of files and variables."""
    shapes = sorted(hashlib.sha256(" ".join(_shape(path)).encode()).hexdigest() for path in sources)
    return hashlib.sha256("".join(shapes).encode()).hexdigest() if shapes else ""


def _shape(path: Path) -> Iterator[str]:
    comment = _SCRIPT_COMMENT if path.suffix.lower() in (".py", ".sh", ".rb") else _C_COMMENT
    names: dict[str, str] = {}
    tokens = rf"(?:{comment})|({_STRING}|\.\w+|\d\w*|[^\w\s])|(\w+)"
    for kept, name in re.findall(tokens, text_of(path), re.DOTALL):
        if kept or name:
            yield kept.replace("'", '"') or names.setdefault(name, f"${len(names)}")
