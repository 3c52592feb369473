"""The player's own games and invitations, as the server lists them."""

from battleship.client import Client, GameState, messages
from battleship.core.durations import describe_seconds
from battleship.text.lobby import describe_invitation

_BEGUN = ("begun", "placing", "turn", "playing")
_RESULTS = {"won": "You won", "lost": "You lost", "ended": "Nobody won"}


def is_playing(game: GameState | None) -> bool:
    """Whether the player has a part in this game and it has begun, so that no other can."""
    return game is not None and game.seated and game.phase != "waiting"


def row_of(client: Client, code: str) -> messages.Yours | None:
    return next((row for row in client.yours if row.game == code), None)


def invitations(client: Client) -> list[messages.Yours]:
    return [row for row in client.yours if row.state == "invited"]


def begun(client: Client) -> list[messages.Yours]:
    """The games that have begun and need the player, with one that they are in already first."""
    here = client.game
    done = here.code if here and here.view.seat is not None and not here.seated else None
    rows = [row for row in client.yours if row.state in _BEGUN and row.game != done]
    return sorted(rows, key=lambda row: row.state == "begun")


def is_kept(client: Client, game: GameState) -> bool:
    """Whether this seat, in a game that has not begun, is kept while its player is elsewhere."""
    row = row_of(client, game.code)
    return game.phase == "waiting" and row is not None and row.how != "quick"


async def leave_queue(client: Client) -> None:
    """A place in the quick-match queue keeps a player from going to any other game."""
    if (game := client.game) and game.phase == "waiting" and game.seated:
        if client.held:
            await client.status()
        if game.phase == "waiting" and not is_kept(client, game):
            await client.cancel()


def describe_row(row: messages.Yours, me: str | None, *, times: bool = True) -> str:
    """Leave the `times` out of words that stay on a screen, since they do not run down."""
    others = ", ".join(name for name in row.players if name != me)
    left = f", with {describe_seconds(row.seconds)} left" if row.seconds and times else ""
    match row.state:
        case "invited" if row.how == "rematch":
            return f"{row.player} asks for a rematch."
        case "invited":
            return describe_invitation(row.player or others, row.rules, rated=row.rated)
        case "waiting":
            return f"You are waiting for {row.player or 'others to join'}."
        case "begun":
            return f"Your game with {others} has begun."
        case "placing":
            return f"Place your fleet against {others}{left}."
        case "turn":
            return f"It is your turn against {others}{left}."
        case "playing":
            return f"It is {row.player}'s move."
    return f"{_RESULTS.get(row.state, 'It is over')} in your game with {others}."


def describe_ignored(row: messages.Ignored) -> str:
    chat = "you do not hear their chat" if row.muted else "you hear their chat"
    return f"{row.player} {'cannot' if row.blocked else 'can'} invite you, and {chat}."
