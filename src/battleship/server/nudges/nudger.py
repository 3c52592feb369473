"""Taking each stored nudge through its steps.

Any server may find one due. Each step is a conditional write, so only one of them takes it.
"""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor

from battleship.core.log import Kind
from battleship.core.rules import restore_rules
from battleship.core.seats import DAY, HOUR, whole_seconds
from battleship.protocol.errors import NotAllowed
from battleship.server.context import Context
from battleship.server.events import AboutToNudge
from battleship.server.nudges import endpoints, web_push
from battleship.server.nudges.wording import message_for
from battleship.store.nudges import Found, Nudge, Step
from battleship.store.records import SeatRow

logger = logging.getLogger(__name__)

TO_ANSWER = 3_000
"""For a screen to say that it shows the game."""
LEASE = 300_000
"""After this, a nudge is taken to have been lost with the server that was sending it."""
FIRST_RETRY = 30_000
MOST_TRIES = 8
_AT_ONCE, _THREADS = 128, 16


class Nudger:
    def __init__(self, context: Context) -> None:
        self._context, self._stored, self._clock = context, context.store.nudges, context.clock
        self._threads = ThreadPoolExecutor(_THREADS, "push")
        self._in_hand: dict[tuple[str, str, str], asyncio.Task[object]] = {}

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def public_key(self) -> str:
        if self._context.settings.push == "off":
            raise NotAllowed("this server's operator has switched nudges off")
        return await asyncio.to_thread(web_push.public_key, await self._secret())

    async def take_what_is_due(self) -> None:
        self._in_hand = {key: task for key, task in self._in_hand.items() if not task.done()}
        for nudge in await self._stored.due(self._clock.now(), _AT_ONCE - len(self._in_hand)):
            if nudge[:3] not in self._in_hand:
                self._in_hand[nudge[:3]] = self._context.tasks.start(self._take_step(nudge))

    async def _secret(self) -> str:
        while not (secret := await self._stored.secret()):
            await self._stored.offer_secret(await asyncio.to_thread(web_push.new_secret))
        return secret

    async def _take_step(self, nudge: Nudge) -> None:
        stored, settings = self._stored, self._context.settings
        found = await stored.find(nudge) if settings.push == "on" else None
        service = found and endpoints.service_of(found.subscription.endpoint, settings.push_hosts)
        if not (found and service):
            return await stored.delete(nudge)
        now, step, seat = self._clock.now(), nudge.step, found.seat
        deadline = self._clock.pauses.deadline(seat.since, seat.allowed)
        warn_at = deadline - _notice_for(seat)
        if step == Step.DONE or now >= deadline:
            await stored.move(nudge, Step.DONE, now + DAY)
        elif step == Step.ASK_AGAIN and now < warn_at:
            await stored.move(nudge, step, min(warn_at, now + DAY))
        elif step in (Step.ASK, Step.ASK_AGAIN):
            if await stored.move(nudge, step + 1, now + TO_ANSWER):
                self._context.relay.everywhere(AboutToNudge(nudge.player, nudge.game))
        elif now < found.held_until:
            await stored.move(nudge, step, found.held_until, nudge.tries)
        elif leased := await stored.move(nudge, step, now + LEASE, nudge.tries + 1):
            await self._send(leased, found, service, whole_seconds(deadline - now))
        return None

    async def _send(self, nudge: Nudge, found: Found, service: str, seconds: int) -> None:
        account = await self._context.store.players.find(nudge.player)
        name = account.name if account else nudge.player
        message = message_for(found.seat, name, seconds, warning=nudge.step == Step.WARN)
        status, retry_after = await asyncio.get_running_loop().run_in_executor(
            self._threads,
            web_push.send,
            *(await self._secret(), service, found.subscription, message),
            min(seconds, 28 * 86_400),  # the longest that push services keep one
        )
        wait = max(FIRST_RETRY << (nudge.tries - 1), int(min(retry_after * 1000, DAY)))
        again = self._clock.now() + wait
        if status in (404, 410):
            await self._stored.expire(nudge.player, found.subscription)
        elif status == 429:
            await self._stored.hold(nudge, again)
        if (status in (0, 429) or status >= 500) and nudge.tries < MOST_TRIES:
            await self._stored.move(nudge, nudge.step, again, nudge.tries)
            return
        if status not in (*range(200, 300), 404, 410):
            logger.warning("a nudge was not sent: %s answered %s", service, status or "nothing")
        await self._stored.move(nudge, nudge.step + 1, 0)


def _notice_for(seat: SeatRow) -> int:
    """How long before the deadline to warn: 0 if nothing is lost then, or the game is live."""
    costs = seat.timed or (seat.state == "begun" and seat.how == Kind.TOURNAMENT)
    slow = seat.allowed >= HOUR and restore_rules(seat.rules).slow
    return max(seat.allowed // 8, HOUR // 6) if costs and slow else 0
