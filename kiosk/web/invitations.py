"""The link and the QR code that bring a phone to a table."""

from functools import lru_cache

import segno
from fastapi import Request
from segno.helpers import make_wifi_data

from kiosk.web.network import HOTSPOT_ADDRESS, addresses_for_phones, is_loopback
from kiosk.web.public_view import Json
from kiosk.web.venue import Venue


def invitation(request: Request, venue: Venue, code: str) -> Json:
    """One link for each address that a phone might reach, the likeliest first."""
    addresses = addresses_for_phones(venue.host)
    used = request.url.hostname or ""
    # An address that got this request here from another machine is known to work.
    hosts = dict.fromkeys(addresses if is_loopback(used) else [used, *addresses]) or [used]
    sites = [str(request.base_url.replace(hostname=f"[{host}]" if ":" in host else host)) for host in hosts]
    hotspot = venue.rig.hotspot if HOTSPOT_ADDRESS in addresses else None
    return {
        "code": code,
        # The code goes in the fragment, which no browser sends or passes on.
        "links": [{"site": site, "url": (url := f"{site}join#{code}"), "qr": _qr(url)} for site in sites],
        "wifi": hotspot and {**hotspot._asdict(), "qr": _qr(make_wifi_data(*hotspot, security="WPA"))},
        "on_a_network": bool(addresses),
        "reached": venue.reached_from_outside,
    }


@lru_cache(maxsize=64)
def _qr(url: str) -> str:
    return str(segno.make_qr(url, error="l").svg_data_uri(border=2, light="white", omitsize=True))
