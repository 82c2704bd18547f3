"""This machine's own names and addresses, read from its interfaces: nothing is looked up, and nothing is sent."""

import socket
from ipaddress import IPv4Address, ip_address

import ifaddr
from cachetools.func import ttl_cache

HOTSPOT_ADDRESS = "10.42.0.1"  # NetworkManager's, and the only one that phones on that hotspot are sure to reach

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "tap", "utun", "tailscale", "wg", "zt")
_VIRTUAL_WORDS = ("virtual", "vpn", "hyper-v")  # Windows describes an adapter, where the others name it


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def addresses_for_phones(listening_on: str) -> list[str]:
    """Where a phone might reach the server, the likeliest first. None, if it listens on loopback only."""
    if listening_on in ("0.0.0.0", "::"):
        return _interface_addresses()
    return [] if is_loopback(listening_on) else [listening_on]


def is_own_name(host: str) -> bool:
    name = socket.gethostname().lower()
    return is_loopback(host) or host in (name, f"{name.partition('.')[0]}.local", *_interface_addresses())


@ttl_cache(ttl=5)
def _interface_addresses() -> list[str]:
    ranked = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL) or any(word in name for word in _VIRTUAL_WORDS)
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if not address.is_loopback:
                is_hotspot = str(address) == HOTSPOT_ADDRESS
                ranked.append((not is_hotspot, address.is_link_local, virtual, not address.is_private, str(address)))
    return [address for *_, address in sorted(ranked)]
