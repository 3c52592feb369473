"""The browser client as it is sent: a few files, compressed once and kept in memory."""

import gzip
import hashlib
import posixpath
import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import lightningcss

import battleship
from battleship.server.ports.bundling import bundle

OLDEST_BROWSERS = ["ios_saf 16", "safari 16", "chrome 110", "firefox 121"]

_FOLDER = Path(battleship.__file__).with_name("web")
# Not `mimetypes`, which on Windows believes the registry.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">\s*')
_STYLE_SHEETS = re.compile(f"(?:{_STYLE_SHEET.pattern})+")
_MODULE = re.compile(r'(?<=<script type="module" src=")[^"]+')
_PLAIN_SCRIPT = re.compile(r'<script src="([^"]+)"></script>')


@dataclass(frozen=True)
class File:
    content: bytes
    content_type: str
    lasting: bool = False
    """Whether its name changes with its content, so that a browser need never ask again."""

    @cached_property
    def tag(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:16]

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.content, compresslevel=6, mtime=0)


class Page:
    def __init__(self, folder: Path) -> None:
        self.files = {
            path.relative_to(folder).as_posix(): File(path.read_bytes(), _TYPES[path.suffix])
            for path in folder.rglob("[!.]*")
            if path.suffix in _TYPES
        }
        self.styles = ""
        self.script_hashes: list[str] = []
        """Those of the scripts inside `index.html`, as a Content-Security-Policy names them."""
        self._texts = {
            path: file.content.decode().replace("\r\n", "\n")
            for path, file in self.files.items()
            if file.content_type.startswith("text/")
        }
        index = _STYLE_SHEETS.sub(self._join_style_sheets, self._texts["index.html"])
        index = _MODULE.sub(lambda path: self._add(path[0], bundle(path[0], self._texts)), index)
        index = _PLAIN_SCRIPT.sub(self._inline, index)
        self.files["index.html"] = File(index.encode(), _TYPES[".html"])

    def _join_style_sheets(self, links: re.Match[str]) -> str:
        text = "\n".join(self._texts[path] for path in _STYLE_SHEET.findall(links[0]))
        # Nested rules and `light-dark()` are newer than these browsers.
        self.styles = lightningcss.process_stylesheet(text, browsers_list=OLDEST_BROWSERS)
        return f'<link rel="stylesheet" href="{self._add("css/all.css", self.styles)}">'

    def _inline(self, script: re.Match[str]) -> str:
        text = self._texts[script[1]]
        digest = b64encode(hashlib.sha256(text.encode()).digest()).decode()
        self.script_hashes.append(f"'sha256-{digest}'")
        return f"<script>{text}</script>"

    def _add(self, path: str, text: str) -> str:
        """Returns the name that it is served under."""
        stem, suffix = posixpath.splitext(path)
        file = File(text.encode(), _TYPES[suffix], lasting=True)
        self.files[name := f"{stem}.{file.tag}{suffix}"] = file
        return name


@cache
def browser_client() -> Page:
    return Page(_FOLDER)
