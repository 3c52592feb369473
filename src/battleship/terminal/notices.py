"""What both terminal clients say when another player comes or goes."""

from battleship.client import GameState, messages


def presence(message: messages.Away | messages.Back, game: GameState) -> list[str]:
    others = [name for seat, name in enumerate(game.players) if seat != game.view.seat]
    if message.player not in others:
        return []
    if isinstance(message, messages.Back):
        return [f"{message.player} is back."]
    return [f"{message.player} {'has left' if game.phase == 'over' else 'is away'}."]
