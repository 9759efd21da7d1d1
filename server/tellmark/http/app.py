"""The ASGI application: the API, its description, and the reader's page."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from tellmark.errors import TellmarkError
from tellmark.extension_files import extension_source
from tellmark.http.engine import Engine
from tellmark.http.exchange import Endpoint
from tellmark.http.guard import Guard
from tellmark.http.openapi import openapi_document
from tellmark.http.replies import error_reply
from tellmark.http.routes import OPERATIONS

_PAGE_POLICY = (
    "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; form-action 'none'"
)


def create_app(engine: Engine, token: str | None = None) -> Starlette:
    extension = extension_source()

    async def reader(_: Request) -> Response:
        return FileResponse(
            extension / "reader.html", headers={"Content-Security-Policy": _PAGE_POLICY}
        )

    async def openapi(_: Request) -> Response:
        return JSONResponse(openapi_document())

    app = Starlette(
        routes=[
            *(
                Route(each.path, Endpoint(each.handler), methods=[each.method])
                for each in OPERATIONS
            ),
            Route("/", reader),
            Route("/openapi.json", openapi),
            *(
                Mount(f"/{folder}", StaticFiles(directory=extension / folder))
                for folder in ("core", "view", "reader", "styles", "icons")
            ),
        ],
        middleware=[Middleware(Guard, token)],
        exception_handlers={HTTPException: _no_such_route},
    )
    app.state.engine = engine
    app.state.held = 0
    return app


async def _no_such_route(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = "method_not_allowed" if error.status_code == 405 else "not_found"
    routes = ", ".join(f"{each.method} {each.path}" for each in OPERATIONS)
    reply = error_reply(TellmarkError(code, f"{error.detail}. The routes are {routes}."))
    reply.headers.update(error.headers or {})
    return reply
