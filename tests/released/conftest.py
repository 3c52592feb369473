# The one private hook that the transcripts need: who fires first is otherwise left to chance.
from tests.server.conftest import first_seat_starts  # noqa: F401
