"""A push service on loopback, with a browser's keys. It follows RFC 8291 and RFC 8292 by itself,
so that the server's library is not its own judge.
"""

import asyncio
import base64
import json
import os
import re
import time

from aiohttp import web
from aiohttp.test_utils import RawTestServer
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from battleship.server.nudges.nudger import LEASE, TO_ANSWER
from tests.harness import PATIENCE


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def _point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class PushService:
    def __init__(self):
        self._private, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._public = self._private.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.keys = {"p256dh": encode(self._public), "auth": encode(self._auth)}
        self.server_key = None
        """What the browser subscribed with."""
        self.answers = []
        """The status and headers for the next requests. After those, 201."""
        self.requests = asyncio.Queue()
        self._server = RawTestServer(self._take)

    async def __aenter__(self):
        await self._server.start_server()
        self.origin = f"http://127.0.0.1:{self._server.port}"
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    async def subscribe(self, talker, device="phone"):
        self.server_key = (await talker.ask("NUDGES", "NUDGES")).split()[2]
        await talker.ask(self.command(f"{self.origin}/{device}"), "NUDGES yes")

    def command(self, endpoint):
        return f"NUDGES ON {endpoint} {self.keys['p256dh']} {self.keys['auth']} club.example"

    async def next(self):
        """The message, with the `device` that it is for and its `ttl`."""
        path, headers, body = await asyncio.wait_for(self.requests.get(), PATIENCE)
        self._check_signature(headers["Authorization"])
        assert headers["Content-Encoding"] == "aes128gcm"
        return json.loads(self._decrypt(body)) | {"device": path[1:], "ttl": int(headers["TTL"])}

    async def _take(self, request):
        self.requests.put_nowait((request.path, request.headers, await request.read()))
        status, headers = self.answers.pop(0) if self.answers else (201, {})
        return web.Response(status=status, headers=headers)

    def _check_signature(self, header):
        signed, signature, key = re.fullmatch(r"vapid t=(.+)\.(.+), ?k=(.+)", header).groups()
        assert key == self.server_key
        halves = decode(signature)[:32], decode(signature)[32:]
        signature = encode_dss_signature(*map(int.from_bytes, halves))
        _point(decode(key)).verify(signature, signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(decode(signed.split(".")[1]))
        assert (claims["aud"], claims["sub"][:8]) == (self.origin, "https://")
        assert 0 < claims["exp"] - time.time() <= 86_400

    def _decrypt(self, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self._private.exchange(ec.ECDH(), _point(sender))
        info = b"WebPush: info\0" + self._public + sender
        secret = HKDF(SHA256(), 32, self._auth, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")


async def until_settled(server):
    """Every nudge has taken each step that is due by the server's clock."""
    async with asyncio.timeout(PATIENCE):
        while await server.store.query(
            "SELECT 1 FROM nudges WHERE due <= $1 OR (tries > 0 AND due = $2)",
            *(server.clock.now(), server.clock.now() + LEASE),
        ):
            await asyncio.sleep(0.005)


async def let_pass(server, seconds=0):
    """That time, and then the time that screens have to answer."""
    for step in (seconds, TO_ANSWER / 1000):
        await until_settled(server)
        await server.clock.advance(step)
    await until_settled(server)
