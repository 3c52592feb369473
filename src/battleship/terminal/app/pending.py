"""A request that must not be made twice by a second press of its key."""

from collections.abc import Awaitable, Callable

Job = Callable[[], Awaitable[object]]


class Pending:
    def __init__(self, request: Callable[[Job], None]) -> None:
        self._request = request
        self.busy = False

    def start(self, job: Job) -> None:
        """Does nothing while the last job is still under way."""

        async def run() -> None:
            try:
                await job()
            finally:
                self.busy = False

        if not self.busy:
            self.busy = True
            self._request(run)
