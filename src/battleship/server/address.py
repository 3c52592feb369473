"""The address at which others reach this server."""

import socket
from ipaddress import IPv4Address, ip_address

import psutil

from battleship.server.settings import Settings

# Containers, virtual machines and VPNs, whose addresses a friend in the same room cannot reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "vmware", "tun", "utun", "wg")


def public_url(settings: Settings, web_port: int | None) -> str | None:
    """The page's address for other machines, ending in `/`. None if they cannot reach it."""
    if settings.public_url:
        return settings.public_url
    host = public_host(settings)
    return _url(settings, host, web_port) if host and web_port else None


def page_url(settings: Settings, web_port: int) -> str:
    """The page's address for other machines if there is one, or else for this one."""
    return public_url(settings, web_port) or local_url(settings, web_port)


def local_url(settings: Settings, web_port: int) -> str:
    """The page's address on this machine."""
    return _url(settings, local_host(settings), web_port)


def public_host(settings: Settings) -> str | None:
    """Where other machines find the ports themselves, whatever proxy serves the page."""
    if _is_everywhere(settings.host):
        return _network_address()
    return None if is_this_machine(settings.host) else settings.host


def local_host(settings: Settings) -> str:
    return "localhost" if _is_everywhere(settings.host) else settings.host


def is_this_machine(host: str) -> bool:
    """Whether that host means a different machine to everybody who uses it."""
    try:
        return ip_address(host).is_loopback or _is_everywhere(host)
    except ValueError:
        return host.lower().rpartition(".")[2] == "localhost"


def bracketed(host: str) -> str:
    """As it is written before a port."""
    return f"[{host}]" if ":" in host else host


def _is_everywhere(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def _url(settings: Settings, host: str, port: int) -> str:
    return f"{'https' if settings.tls_cert else 'http'}://{bracketed(host)}:{port}/"


def _network_address() -> str | None:
    """A guess: the first IPv4 address of a real interface that is up."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    found.sort(key=lambda entry: entry[0])
    return next((str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)), None)
