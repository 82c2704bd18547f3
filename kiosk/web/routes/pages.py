"""The three pages. They hold nothing of any game: their scripts ask the API."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from kiosk.web.access import own_phone
from kiosk.web.origins import is_local

STATIC = Path(__file__).parent.parent / "static"
router = APIRouter(include_in_schema=False)


@router.get("/")
async def home(request: Request) -> Response:
    return RedirectResponse("/kiosk" if is_local(request) else "/join")


@router.get("/kiosk")
async def kiosk() -> Response:
    return FileResponse(STATIC / "kiosk.html")


@router.get("/join")
async def phone(request: Request) -> Response:
    page = FileResponse(STATIC / "phone.html")
    own_phone(request, page)
    return page


@router.get("/owner")
async def owner() -> Response:
    return FileResponse(STATIC / "owner.html")
