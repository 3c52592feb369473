import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the developer's own settings, tokens or games."""
    for name in [name for name in os.environ if name.startswith("BATTLESHIP_")]:
        monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("BATTLESHIP_DATA_DIR", str(home))
    return home
