"""Line mode's commands, other than the moves."""

import textwrap
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from battleship.client import messages
from battleship.core.errors import Illegal, Malformed
from battleship.protocol.links import is_tournament_code, read_code
from battleship.protocol.names import name_key
from battleship.terminal import coach, standings, summaries, yours
from battleship.terminal.login import KEEP_IT_SECRET, Login, WayIn
from battleship.terminal.plain.console import Console
from battleship.terminal.plain.lobby_news import LobbyNews
from battleship.terminal.plan import SLOW_CLOCK
from battleship.text.lobby import describe_rating, label_bot
from battleship.text.tables import draw_table

_MOVES = """\
Placing:  B2 h or B2 v puts the ship's first cell there, across or down.
          undo takes it back. random, or just Enter, places the rest for you.
Firing:   B4, or B4 C5 D6 for a salvo, or @name B4 among several opponents.
Any time: show, help, quit (your seat is kept)."""


class _Command(NamedTuple):
    usage: str
    """Its word, and then its arguments. Those in brackets may be left out."""
    run: Callable[..., Awaitable[object]]

    async def obey(self, words: list[str]) -> None:
        _, *arguments = self.usage.split()
        least = sum(not argument.startswith("[") for argument in arguments)
        if len(words) < least or (len(words) > len(arguments) and "..." not in self.usage):
            raise Malformed(f"write {self.usage}")
        await self.run(*words)


class Commands:
    def __init__(self, login: Login, console: Console, news: LobbyNews) -> None:
        self._login, self._console, self._news = login, console, news
        self._client = client = login.client
        self._groups = {
            "A game": [
                _Command("say TEXT...", lambda *words: client.say(" ".join(words))),
                _Command("resign", lambda: console.move(client, client.resign())),
                _Command("calloff", client.call_off),
                _Command("rematch", client.rematch),
                _Command("fill [LEVEL]", client.fill),
            ],
            "Coach": [
                _Command("hint", partial(self._coach, coach.hint)),
                _Command("review [CODE] [@NAME] [SHOT]", partial(self._coach, coach.review)),
                _Command("replay CODE", partial(self._coach, coach.replay)),
                _Command("habits [NAME]", partial(self._coach, coach.habits)),
            ],
            "Lobby": [
                _Command("games", self._games),
                _Command("next", news.go_next),
                _Command("play [vs=LEVEL|bots=no] [RULES...]", self._play),
                _Command("join CODE", self._join),
                _Command("challenge NAME [rated] [slow] [RULES...]", self._challenge),
                _Command("accept [NAME]", self._accept),
                _Command("decline [NAME]", self._decline),
                _Command("cancel [CODE]", client.cancel),
            ],
            "People": [
                _Command("who", self._who),
                _Command("mute NAME", partial(self._ignore, client.mute, True)),
                _Command("unmute NAME", partial(self._ignore, client.mute, False)),
                _Command("block NAME", partial(self._ignore, client.block, True)),
                _Command("unblock NAME", partial(self._ignore, client.block, False)),
                _Command("ignored", self._ignored),
            ],
            "Name": [
                _Command("name NAME", self._take_name),
                _Command("link", self._link),
                _Command("phrase", self._phrase),
                _Command("signout [others]", self._sign_out),
            ],
            "Club": [
                _Command("enter CODE", self.enter),
                _Command("standings [CODE]", self._standings),
                _Command("pairings [CODE]", self._pairings),
                _Command("withdraw [CODE]", self._withdraw),
            ],
        }

    def find(self, word: str) -> _Command | None:
        every = (command for group in self._groups.values() for command in group)
        return next((each for each in every if each.usage.split()[0] == word.lower()), None)

    def help(self) -> list[str]:
        lines = _MOVES.splitlines()
        for title, group in self._groups.items():
            usages = ", ".join(each.usage.replace(" ", "\xa0") for each in group)
            first, indent = f"{title}:".ljust(10), " " * 10
            lines += textwrap.wrap(usages, 80, initial_indent=first, subsequent_indent=indent)
        return [line.replace("\xa0", " ") for line in lines]

    async def enter(self, code: str) -> None:
        client, code = self._client, read_code(code)
        await client.enter(code)
        await yours.leave_queue(client)
        self._news.tournament = code
        self._console.say([f"You are in tournament {code}. Your games will begin by themselves."])
        await client.follow(code)
        await self._news.tell_progress(code)

    async def _coach(self, answer: Callable[..., Awaitable[list[str]]], *words: str) -> None:
        self._console.say(await answer(self._client, *words))

    async def _games(self) -> None:
        await self._client.status()
        self._console.say(await summaries.list_all(self._client))

    async def _play(self, *words: str) -> None:
        await yours.leave_queue(self._client)
        levels = [word[3:] for word in words if word.lower().startswith("vs=")]
        rules = " ".join(word for word in words if not word.lower().startswith("vs="))
        await self._client.play(rules, vs=levels[-1] if levels else None)

    async def _join(self, code: str) -> None:
        if is_tournament_code(code := read_code(code)):
            return await self.enter(code)
        await yours.leave_queue(self._client)
        await self._client.join(code)
        return None

    async def _challenge(self, name: str, *words: str) -> None:
        await yours.leave_queue(self._client)
        given = {word.lower() for word in words}
        rules = [f"clock={SLOW_CLOCK}"] * ("slow" in given)
        rules += [word for word in words if word.lower() not in ("rated", "slow", "live")]
        await self._client.create(" ".join(rules), invite=name, rated="rated" in given)

    def _invitation(self, whose: str | None) -> messages.Yours:
        rows = yours.invitations(self._client)
        if whose:
            key = name_key(whose)
            rows = [row for row in rows if key in (name_key(row.player or ""), row.game.lower())]
        if not rows:
            raise Illegal(f"you have no invitation{f' from {whose}' if whose else ''}")
        if len(rows) > 1 and not whose:
            raise Malformed(f"say whose: {', '.join(row.player or row.game for row in rows)}")
        return rows[0]

    async def _accept(self, whose: str | None = None) -> None:
        await self._join(self._invitation(whose).game)

    async def _decline(self, whose: str | None = None) -> None:
        row = self._invitation(whose)
        await self._client.decline(row.game)
        self._console.say([f"You have declined {row.player}'s invitation."])

    async def _who(self) -> None:
        rows = [
            (
                label_bot(row.player, bot=row.bot),
                describe_rating(row.rating, provisional=False),
                "playing" * row.playing,
            )
            for row in await self._client.who()
        ]
        table = draw_table(("Player", "Rating", ""), rows, right=[1])
        self._console.say(table if rows else ["No named players are online."])

    async def _ignore(
        self, ask: Callable[[str, bool], Awaitable[messages.Ignored]], on: bool, name: str
    ) -> None:
        self._console.say([summaries.describe_ignored(await ask(name, on))])

    async def _ignored(self) -> None:
        lines = [summaries.describe_ignored(row) for row in await self._client.ignored()]
        self._console.say(lines or ["You have blocked and muted nobody."])

    async def _take_name(self, name: str) -> None:
        await self._login.take_name(name)
        self._console.say([f"You are {self._client.name}."])
        self._show(await self._login.new_phrase())

    async def _link(self) -> None:
        self._show(await self._login.new_link())

    async def _phrase(self) -> None:
        has_one = (await self._client.devices()).has_phrase
        if not has_one or await self._agrees("Your old phrase will stop working.", "go on"):
            self._show(await self._login.new_phrase())

    def _show(self, way: WayIn) -> None:
        self._console.say([*way.how.splitlines(), way.secret, KEEP_IT_SECRET])

    async def _sign_out(self, whom: str | None = None) -> None:
        if whom is None:
            if await self._agrees(await self._login.sign_out_warning(), "sign out"):
                await self._login.sign_out()
                await self._client.until(lambda: False)  # for `SignedOut`, which ends line mode
        elif whom.lower() != "others":
            raise Malformed("write signout, or signout others")
        elif await self._agrees("Every other device and bot loses this name.", "go on"):
            await self._client.sign_out_others()
            self._console.say([f"Only this machine is signed in as {self._client.name} now."])

    async def _agrees(self, warning: str, verb: str) -> bool:
        self._console.say([f"{warning} Type yes to {verb}."])
        if not (agrees := (await self._console.read()).strip().lower() == "yes"):
            self._console.say(["Nothing has changed."])
        return agrees

    def _tournament(self, code: str | None) -> str:
        if code := read_code(code) if code else self._news.tournament:
            return code
        raise Malformed("give the tournament's code")

    async def _standings(self, code: str | None = None) -> None:
        await self._news.tell_standings(self._tournament(code))

    async def _pairings(self, code: str | None = None) -> None:
        rows = await self._client.pairings(self._tournament(code))
        self._console.say(standings.draw_pairings(rows))

    async def _withdraw(self, code: str | None = None) -> None:
        await self._client.withdraw(code := self._tournament(code))
        self._console.say([f"You have withdrawn from tournament {code}."])
        if code == self._news.tournament:
            self._news.tournament = None
