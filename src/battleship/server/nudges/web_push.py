"""Encrypting, signing and posting. All of it blocks, and so does loading the libraries."""

import base64
import json
import time
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import NamedTuple

from battleship.store.nudges import Subscription

TIMEOUT_SECONDS = 10


class Answer(NamedTuple):
    status: int
    """0 if there was none."""
    retry_after: float = 0


def new_secret() -> str:
    from py_vapid import Vapid

    vapid = Vapid()
    vapid.generate_keys()
    return str(vapid.private_pem().decode())


@lru_cache(maxsize=1)
def public_key(secret: str) -> str:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
    from py_vapid import Vapid

    key = Vapid.from_pem(secret.encode()).public_key
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


@lru_cache(maxsize=64)
def _signature(secret: str, service: str, site: str, period: int) -> dict[str, str]:
    """Made once in each period, since Apple asks for no more than one an hour."""
    from py_vapid import Vapid

    vapid = Vapid(Vapid.from_pem(secret.encode()).private_key, conf={"no-strict": True})
    expires = int(time.time()) + 12 * 3600
    return dict(vapid.sign({"aud": service, "sub": f"https://{site}", "exp": expires}))


def send(
    secret: str, service: str, to: Subscription, message: dict[str, str], lasts: int
) -> Answer:
    """`lasts` is the seconds for which it is still worth delivering."""
    import requests
    from pywebpush import WebPusher

    pusher = WebPusher({"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}})
    headers = _signature(secret, service, to.site, int(time.time()) // (6 * 3600))
    try:
        # Not the library's own `send`, which would follow a redirect to any host.
        with requests.post(
            to.endpoint,
            pusher.encode(json.dumps(message).encode())["body"],
            headers={"Content-Encoding": "aes128gcm", "TTL": str(lasts), "Urgency": "high"}
            | headers,
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as answer:
            return Answer(answer.status_code, _seconds(answer.headers.get("Retry-After", "")))
    except requests.RequestException:
        return Answer(0)


def _seconds(text: str) -> float:
    """`Retry-After` has seconds or a date."""
    if text.isdecimal():
        return float(text)
    try:
        return parsedate_to_datetime(text).timestamp() - time.time()
    except ValueError:
        return 0
