"""Servers, players and faults for tests. Everything here stays on loopback."""

import asyncio

import pytest

PATIENCE = 30
"""Seconds that a test waits for what should come at once. Only a failing test uses them up."""

on_both_stores = pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
on_postgres = pytest.mark.parametrize("database", ["postgres"], indirect=True)


async def eventually(condition):
    """The first true value of `condition()`."""
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value
