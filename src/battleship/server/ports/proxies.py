"""Whose request it is, when it may have come through a reverse proxy."""

import ipaddress
import re
from collections.abc import Sequence
from functools import lru_cache

Networks = tuple[ipaddress.IPv4Network | ipaddress.IPv6Network, ...]


@lru_cache(maxsize=1024)
def is_trusted(address: str, proxies: Networks) -> bool:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in proxies)


def client_address(peer: str, forwarded_for: Sequence[str], proxies: Networks) -> str:
    """The nearest address that is not one of our proxies. What lies beyond it could be forged."""
    hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
    while hops and is_trusted(peer, proxies):
        try:
            peer = str(ipaddress.ip_address(_without_port(hops.pop()).partition("%")[0]))
        except ValueError:
            return "unknown"
    return peer


def _without_port(hop: str) -> str:
    """Some proxies write `192.0.2.1:5000` or `[2001:db8::1]:5000`."""
    match = re.fullmatch(r"\[(.*)\](?::\d+)?|([^:]*):\d+", hop)
    return (match[1] or match[2] or "") if match else hop
