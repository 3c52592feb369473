import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.players import open_fire, seat_at_one_game
from tests.released.recorded import RELEASES, recorded
from tests.released.surface import breaks


@pytest.fixture
async def server(serve):
    return await serve(web_port=0)


@pytest.fixture
async def http(server):
    async with aiohttp.ClientSession(server.url) as session:
        yield session


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize(
    ("path", "status", "content_type"),
    [
        ("/", 200, "text/html"),
        ("/index.html", 200, "text/html"),
        ("/manifest.webmanifest", 200, "application/manifest+json"),
        ("/healthz", 200, "text/plain"),
        ("/metrics", 200, "text/plain"),
        ("/no-such-page", 404, "text/plain"),
    ],
)
async def test_routes(http, method, path, status, content_type):
    async with http.request(method, path) as response:
        assert (response.status, response.content_type) == (status, content_type)


async def test_the_health_check_says_ok(http):
    async with http.get("/healthz") as response:
        assert await response.text() == "ok\n"


async def test_an_unchanged_page_is_not_sent_again(http):
    async with http.get("/") as response:
        tag = response.headers["ETag"]
    async with http.get("/", headers={"If-None-Match": tag}) as response:
        assert response.status == 304


async def test_metrics_keep_their_names_types_and_labels(server, http):
    talkers = [await server.talker(name) for name in ("ann", "ben")]
    await seat_at_one_game(talkers)
    first, second = await open_fire(talkers)
    await second.refusal("FIRE A0")
    await first.ask("RESIGN", "OVER")
    async with http.get("/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    today = {}
    for family in families:
        for sample in family.samples:
            facts = today.setdefault(sample.name, {"type": family.type, "labels": []})
            facts["labels"] += [f"{label}={value}" for label, value in sample.labels.items()]
    for release in RELEASES:
        assert list(breaks(recorded(release, "metrics"), today)) == []
