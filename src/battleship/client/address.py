"""Where a server is: `HOST`, `HOST:PORT` or `[::1]:PORT`, after `tls://` if it uses TLS."""

from typing import NamedTuple
from urllib.parse import urlsplit

from battleship._defaults import TEXT_PORT
from battleship.core.errors import Malformed
from battleship.core.text import quote


class Address(NamedTuple):
    host: str
    port: int = TEXT_PORT
    tls: bool = False

    @classmethod
    def parse(cls, text: str) -> "Address":
        scheme, _, rest = text.strip().rpartition("://")
        if rest.count(":") > 1 and "[" not in rest:
            rest = f"[{rest}]"
        try:
            parts = urlsplit(f"//{rest}")
            if scheme.lower() in ("", "tls") and parts.netloc == rest and "@" not in rest:
                host, port = parts.hostname or "", TEXT_PORT if parts.port is None else parts.port
                if host.encode("idna") and host.isprintable() and " " not in host and port:
                    return cls(host, port, tls=bool(scheme))
        except ValueError:
            pass
        raise Malformed(
            f"{quote(text)} is not a server's address: write HOST, HOST:PORT or tls://HOST:PORT"
        )

    @classmethod
    def behind(cls, page_url: str) -> "Address":
        """The usual text port of the server whose browser client is at that address."""
        try:
            parts = urlsplit(page_url)
            return cls.parse(parts.hostname or "")._replace(tls=parts.scheme == "https")
        except ValueError:
            raise Malformed(f"{quote(page_url)} is not a page's address") from None

    @property
    def bracketed_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def __str__(self) -> str:
        return f"{'tls://' * self.tls}{self.bracketed_host}:{self.port}"
