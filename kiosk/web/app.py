"""Puts the routes, the guards and the static files together."""

import logging
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from kiosk.samples import SAMPLES
from kiosk.web.access import Attempts, kiosk_screen, phone_screen
from kiosk.web.guards import Guards
from kiosk.web.routes import calibration, joining, kiosk, owner, pages
from kiosk.web.routes.playing import playing_routes
from kiosk.web.venue import Venue
from referee.game.ledger import LedgerError
from referee.game.values import Refused

MAX_BODY_BYTES = 20_000

# Some Windows machines call scripts plain text, which a browser then refuses to run as modules.
mimetypes.add_type("text/javascript", ".js")


def create_app(venue: Venue) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await venue.start()
        yield
        venue.close()

    app = FastAPI(
        title="Koan Referee",
        version=version("koan-referee"),
        lifespan=lifespan,
        max_body_size=MAX_BODY_BYTES,
        # The interactive pages load from the internet, and telemetry could connect out.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.venue = venue
    app.state.code_attempts = Attempts("code", each=10, in_all=100)
    app.state.pin_attempts = Attempts("PIN", each=5, in_all=10)
    app.add_middleware(Guards, venue=venue)
    app.include_router(playing_routes(phone_screen), prefix="/api/phone", tags=["phone"])
    app.include_router(playing_routes(kiosk_screen), prefix="/api/kiosk/{table}", tags=["kiosk"])
    app.include_router(kiosk.router, prefix="/api/kiosk/{table}", tags=["kiosk"])
    app.include_router(joining.router, prefix="/api", tags=["joining"])
    app.include_router(owner.router, prefix="/api/owner", tags=["owner"])
    app.include_router(calibration.router, prefix="/api/owner/calibration", tags=["owner"])
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.mount("/samples", StaticFiles(directory=SAMPLES))

    @app.exception_handler(Refused)
    async def refused(request: Request, error: Refused) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        line = f"{first['loc'][-1]}: {first['msg'].removeprefix('Value error, ')}"
        return JSONResponse({"detail": line[:300].encode(errors="replace").decode()}, 422)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(request: Request, error: ClientDisconnect) -> JSONResponse:
        return JSONResponse({"detail": "The upload was cut off."}, 400)

    @app.exception_handler(LedgerError)
    async def not_saved(request: Request, error: LedgerError) -> JSONResponse:
        logging.getLogger(__name__).error("%s", error)
        what = "That could not be read" if request.method == "GET" else "That was not saved, so it has not happened"
        return JSONResponse({"detail": f"{what}: {error}."}, 507)

    return app
