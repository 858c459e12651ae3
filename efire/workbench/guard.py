"""Only this user's own browser tab gets an answer."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
LOOPBACK = (HOST, "localhost", "[::1]")
MOST_BYTES = 100_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Guard:
    """The page and its script hold no data, and need no token. All else does: others may share the machine."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = scope["type"] == "http" and self._refusal(scope)
        answer = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self.app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, is_reading = Headers(scope=scope), scope["method"] in ("GET", "HEAD")
        # Any port will do, since a tunnel may have another.
        host = headers.get("host", "")
        name, _, port = host.rpartition(":")
        if (name if port.isdigit() else host) not in LOOPBACK:
            return 400, f"The workbench answers only at {HOST} and localhost."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The workbench answers only its own pages."
        is_free = is_reading and not scope["path"].startswith("/api/")
        if not (is_free or secrets.compare_digest(headers.get("x-efire-token", "").encode(), self.token.encode())):
            return 401, "Open the address that `efire open` printed: it holds the token."
        length = headers.get("content-length", "")
        if not (is_reading or (length.isdigit() and int(length) <= MOST_BYTES)):
            return 413, f"A request says its length, which is at most {MOST_BYTES:,} bytes."
        return None
