"""A `postgresql://` URL as libpq's users write it, made fit for asyncpg."""

from dataclasses import dataclass
from itertools import zip_longest
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from battleship.core.text import whole_number
from battleship.store.records import Unusable

# Options of libpq that asyncpg would pass to the server, which refuses them.
_IGNORED = {
    # Heartbeats notice a silent link sooner than these would.
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "fallback_application_name", "sslcompression"),
}
_ONLY_WITH = {
    "channel_binding": ("disable", "prefer"),
    "gssencmode": ("disable", "prefer"),
    "load_balance_hosts": ("disable",),
    "sslsni": ("1",),
    "sslcertmode": ("allow",),
    "gssdelegation": ("0",),
    **dict.fromkeys(("hostaddr", "requirepeer", "require_auth", "sslcrldir"), ()),
}


@dataclass(slots=True)
class Url:
    label: str
    """Without the user, password or options."""
    each_host: list[str]
    """A URL for each, the one that last worked first. asyncpg would give them one time-out."""
    connect_timeout: int | None


def parse_url(url: str) -> Url:
    """Raises `Unusable`, in words that never quote the password."""
    try:
        parts = urlsplit(url)
        # An unescaped /, ? or # in a password would pass its start off as the host and port.
        unnamed = parts.query.partition("=")[0] if parts.path else parts.query
        if "@" in parts.path + parts.fragment + unnamed:
            raise ValueError
        login, at, hosts = parts.netloc.rpartition("@")
        for host in hosts.split(","):
            _ = urlsplit(f"//{host}").port
        options = dict(parse_qsl(parts.query, strict_parsing=True))
    except ValueError:
        raise Unusable(
            "the PostgreSQL URL cannot be read: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
            " with any of / ? # @ in the password percent-encoded"
        ) from None
    timeout = whole_number(options.pop("connect_timeout", "0"))
    if timeout is None:
        raise Unusable("connect_timeout in the PostgreSQL URL must be a whole number of seconds")
    choices = _each_host(hosts, _supported(options))
    urls = [
        f"postgresql://{login}{at}{host}{parts.path}?{urlencode(chosen, quote_via=quote)}"
        for host, chosen in choices
    ]
    return Url(f"postgresql://{hosts}{parts.path}", urls, timeout or None)


def _supported(options: dict[str, str]) -> dict[str, str]:
    for name, allowed in _ONLY_WITH.items():
        if name in options and options[name] not in allowed:
            instead = f"set it to {' or '.join(allowed)}" if allowed else "leave it out"
            if name == "channel_binding":
                instead += ", and verify the server with sslmode=verify-full"
            raise Unusable(f"that {name} in the PostgreSQL URL is not supported: {instead}")
    if options.get("sslrootcert") == "system":
        raise Unusable(
            "sslrootcert=system in the PostgreSQL URL is not supported: name the file, such as "
            "/etc/ssl/certs/ca-certificates.crt"
        )
    return {name: value for name, value in options.items() if name not in {*_IGNORED, *_ONLY_WITH}}


def _each_host(hosts: str, options: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    """Hosts are listed before the path, or else in the `host` option."""
    names = (hosts or options.get("host", "")).split(",")
    if len(names) == 1:
        return [(hosts, options)]
    options = {"target_session_attrs": "read-write"} | options  # a standby is of no use
    ports = options.pop("port", "").split(",")
    choices = []
    for name, port in zip_longest(names, ports[: len(names)], fillvalue=ports[0]):
        own = options | ({"port": port} if port else {})
        choices.append((name, own) if hosts else ("", own | {"host": name}))
    return choices
