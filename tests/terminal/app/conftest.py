import gc

import pytest


@pytest.fixture(autouse=True)
def fewer_collections():
    """Drawing makes so many short-lived objects that collecting them is a seventh of the work."""
    before = gc.get_threshold()
    gc.set_threshold(200_000)
    yield
    gc.set_threshold(*before)
