"""Which subscriptions are taken. They come from users, and the server will post to them."""

import base64
import re
from collections.abc import Sequence

from battleship.core.errors import Malformed
from battleship.protocol.errors import NotAllowed
from battleship.store.nudges import Subscription

LONGEST = 2048

_MAKERS = re.compile(
    r"https://(fcm\.googleapis\.com|android\.googleapis\.com|jmt17\.google\.com"
    r"|([a-z0-9-]+\.)+(push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))"
)
# Narrower than a URL may be, so that no library can find another host in it than we do.
_ENDPOINT = re.compile(r"(https?://[a-z0-9.-]+(?::\d+)?)/[\w.~%:/?=&+-]*", re.ASCII)


def service_of(endpoint: str, named: Sequence[str]) -> str | None:
    """Its scheme, host and port, if that is a browser maker's or the operator has named it."""
    found = _ENDPOINT.fullmatch(endpoint) if len(endpoint) <= LONGEST else None
    return found[1] if found and (found[1] in named or _MAKERS.fullmatch(found[1])) else None


def check(subscription: Subscription, named: Sequence[str]) -> None:
    from cryptography.hazmat.primitives.asymmetric import ec

    if not service_of(subscription.endpoint, named):
        raise NotAllowed(
            "this server does not send to your browser's push service,"
            " unless its operator adds that to push_hosts"
        )
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _key(subscription.p256dh, 65))
        _key(subscription.auth, 16)
    except ValueError:
        raise Malformed("those are not the p256dh and auth keys of a subscription") from None
    if not re.fullmatch(r"[a-z0-9.:\[\]-]{1,253}", subscription.site):
        raise Malformed("a subscription ends with the host name of the page")


def _key(text: str, size: int) -> bytes:
    key = base64.urlsafe_b64decode(text + "==")
    if len(key) != size or base64.urlsafe_b64encode(key).decode().rstrip("=") != text.rstrip("="):
        raise ValueError
    return key
