"""This machine's addresses and names. Nothing is looked up."""

import ipaddress
import socket


def local_addresses() -> list[str]:
    """This machine's IPv4 addresses on its networks, read from its interfaces. No packet is sent."""
    import psutil

    state = psutil.net_if_stats()
    found = [
        (interface, ipaddress.ip_address(entry.address))
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and interface in state and state[interface].isup
    ]
    virtual = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "virtualbox", "vbox", "utun", "tun", "tailscale")
    found.sort(key=lambda pair: (pair[0].lower().startswith(virtual), pair[1].is_link_local))
    return [str(address) for _, address in found if not address.is_loopback]


def is_own_name(host: str) -> bool:
    """Whether a browser that asks for this host means us. A number cannot be rebound by DNS; a name can."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        machine = socket.gethostname().lower()
        return host in ("localhost", machine, f"{machine}.local")
    return True
