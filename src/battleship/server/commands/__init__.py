"""What each command does. A refusal is raised, and has changed nothing.

A function here that takes a `session` and a `command` carries out the commands of that type.
"""

from battleship.server.commands import (
    account,
    coach,
    game,
    lobby,
    moderator,
    nudges,
    player,
    query,
    tournament,
)
from battleship.server.sessions.reader import Handlers

HANDLERS: Handlers = {
    function.__annotations__["command"]: function
    for module in (account, coach, game, lobby, moderator, nudges, player, query, tournament)
    for name, function in vars(module).items()
    if not name.startswith("_") and "command" in getattr(function, "__annotations__", ())
}
