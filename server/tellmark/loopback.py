"""Whether an address stays on this computer."""

import ipaddress


def is_loopback(host: str) -> bool:
    """No name is looked up, since its answer could change afterwards."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
