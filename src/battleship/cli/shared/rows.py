"""Lines of the protocol as JSON."""

from datetime import datetime

from battleship.core.rules import Rules
from battleship.protocol.fields import write_field
from battleship.protocol.messages import Message


def document_of(row: Message) -> dict[str, object]:
    """Its fields by name, with rules and times as the protocol writes them."""
    return {
        key: write_field(value) if isinstance(value, Rules | datetime) else value
        for key, value in vars(row).items()
    }
