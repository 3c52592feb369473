"""The disk that the entries' copies share with the results."""

import asyncio
import os
import re
import shutil
import sys
import time
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

MOST_WRITTEN, MOST_BUILT = 100, 500
"""Megabytes that a bot, and its build, may add to its copy."""
_MB, _BLOCK = 1 << 20, 4096
_NEARLY_NOTHING, _WORTH_MEASURING, _NEVER_TO_BLAME = _MB, 4 * _MB, 20 * _MB
_SECONDS_BETWEEN_LOOKS = 0.2
_NO_ROOM = re.compile(r"No space left|ENOSPC|[Qq]uota exceeded|disk is full")


class Crowded(Exception):
    """Play must stop, and what was being played cannot count."""

    def __init__(self, hogs: dict[str, str], *, full: bool) -> None:
        self.hogs, self.full = hogs, full
        """The players that are to blame, if any are, and what they did."""


def free_space(folder: Path) -> int:
    """A disk can run out of files before it runs out of bytes."""
    free = shutil.disk_usage(folder).free
    if sys.platform != "win32" and (facts := os.statvfs(folder)).f_files:
        return min(free, facts.f_favail * 16 * _BLOCK)
    return free


def is_full(folder: Path) -> bool:
    return free_space(folder) < _NEARLY_NOTHING


def _use(folder: Path) -> int:
    """Of the whole disk. Even an empty file takes something."""
    used = shutil.disk_usage(folder).used
    if sys.platform != "win32":
        used += ((facts := os.statvfs(folder)).f_files - facts.f_ffree) * _BLOCK
    return used


def _size(copy: Path) -> int:
    size, folders = 0, [str(copy)]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as found:  # the bot is changing them
            for each in found:
                size += max(each.stat(follow_symlinks=False).st_size, _BLOCK)
                folders += [each.path] * each.is_dir(follow_symlinks=False)
    return size


class Disk:
    def __init__(self, copies: Path) -> None:
        self._copies = copies
        self._allowed: dict[str, tuple[int, int]] = {}
        """For each player, the size of its copy when it was allowed so many megabytes more."""
        self._free_at_first, self._last_use = free_space(copies), _use(copies)
        self._changed, self._rest_until = 0, 0.0

    def allow(self, player: str, megabytes: int) -> None:
        self._allowed[player] = _size(self._copies / player), megabytes

    def check(self, errors: str = "") -> None:
        """Raises `Crowded`. `errors` are those of something that has just failed."""
        # A bot can print what it likes, so its word counts only where the disk bears it out.
        said_so = bool(_NO_ROOM.search(errors)) and free_space(self._copies) < MOST_WRITTEN * _MB
        full, use = said_so or is_full(self._copies), _use(self._copies)
        self._changed += abs(use - self._last_use)
        self._last_use, began = use, time.monotonic()
        if full or (self._changed > _WORTH_MEASURING and began >= self._rest_until):
            hogs = self._hogs(full=full)
            self._changed, self._rest_until = 0, began + 5 * (time.monotonic() - began)
            if hogs or full:
                raise Crowded(hogs, full=full)

    def _hogs(self, *, full: bool) -> dict[str, str]:
        hogs = {}
        for player, (before, megabytes) in self._allowed.items():
            written = _size(self._copies / player) - before
            if written > megabytes * _MB:
                hogs[player] = f"it wrote more than {megabytes} MB of files"
            elif full and written > max(_NEVER_TO_BLAME, self._free_at_first / 3):
                hogs[player] = f"it filled the disk with {written // _MB} MB of files"
        return hogs

    async def watching(self, work: Coroutine[Any, Any, None]) -> None:
        """Raises `Crowded`, once the work has been stopped and its bots have gone."""
        task = asyncio.create_task(work)
        try:
            while not (await asyncio.wait([task], timeout=_SECONDS_BETWEEN_LOOKS))[0]:
                self.check()
            if (error := task.exception()) and not isinstance(error, Crowded):
                self.check(str(error))
            task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
