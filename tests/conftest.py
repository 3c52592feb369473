import itertools
import os
import signal
from contextlib import AsyncExitStack

import pytest
from hypothesis import HealthCheck, settings

# Before NumPy loads: on arrays this small, more threads only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
pytest.register_assert_rewrite("tests.harness")

from tests.harness.clock import FakeClock  # noqa: E402
from tests.harness.postgres import Postgres, find_programs, lacking  # noqa: E402
from tests.harness.servers import LocalServer, ServerProcess  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every program that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the developer's own settings, tokens or games."""
    for name in [name for name in os.environ if name.startswith("BATTLESHIP_")]:
        monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("BATTLESHIP_DATA_DIR", str(home))
    return home


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        lacking("PostgreSQL: install it (apt install postgresql), or put initdb on PATH")
    with Postgres() as running:
        yield running


@pytest.fixture
def database(request, tmp_path):
    """A SQLite file, unless the test has a mark from `tests.harness`."""
    if getattr(request, "param", "sqlite") == "postgres":
        with request.getfixturevalue("postgres").empty_database() as url:
            yield url
    else:
        yield str(tmp_path / "games.db")


@pytest.fixture
async def opened():
    """Closes connections at the end of the test."""
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def serve(database, opened, caplog):
    """`await serve(clock, **settings)` starts a server here. A fault it logs fails the test."""

    async def start(clock=None, **settings):
        server = LocalServer(opened, clock, **{"db": database} | settings)
        opened.push_async_callback(server.stop)
        return await server.start()

    yield start
    await opened.aclose()
    records = caplog.get_records("call") + caplog.get_records("teardown")
    assert not [record.getMessage() for record in records if record.exc_info]


@pytest.fixture
async def server(serve):
    return await serve()


@pytest.fixture
def spawn(database, tmp_path):
    """`spawn(*options)` starts a server process. A traceback in its log fails the test."""
    servers, numbers = [], itertools.count()

    def start(*options, opened=None):
        log_path = tmp_path / f"server-{next(numbers)}.log"
        servers.append(server := ServerProcess(database, log_path, *options, opened=opened))
        return server.start()

    yield start
    for server in servers:
        server.kill()
        assert "Traceback" not in server.log
