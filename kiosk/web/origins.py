"""Where a request comes from."""

from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from kiosk.web.network import is_loopback

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")


def address_of(request: HTTPConnection) -> str:
    """Behind a proxy on this machine, uvicorn gives the address that the proxy reports."""
    return request.client.host if request.client else ""


def host_named_by(request: HTTPConnection) -> str:
    host = request.headers.get("host", "")
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def is_local(request: HTTPConnection) -> bool:
    """Whether it was made on this machine, and not just passed on by a proxy or a tunnel that runs here.

    Those give themselves away by a header, by the name that they were reached under, or, as nginx does, by HTTP/1.0.
    """
    is_relayed = request.scope["http_version"] == "1.0" or any(h.startswith(_PROXY_HEADERS) for h in request.headers)
    return is_loopback(address_of(request)) and is_loopback(host_named_by(request)) and not is_relayed
