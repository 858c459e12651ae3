"""Download a file whose content is known in advance."""

import hashlib
import logging
from pathlib import Path

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from efire.engine.source import file_digest
from efire.engine.writing import replacing
from efire.errors import EfireError

log = logging.getLogger("efire")

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 0.5


class WrongContent(Exception):
    pass


def download(client: httpx.Client, url: str, path: Path, size: int, sha256: str) -> None:
    """`path` appears only whole and checked, and one that is already right is kept."""
    if path.is_file() and file_digest(path) == sha256:
        return
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS),
        before_sleep=lambda state: log.warning("Trying %s again.", path.name),
        reraise=True,
    )
    try:
        content = retrying(_fetch, client, url, size, sha256)
    except (httpx.HTTPError, httpx.InvalidURL, WrongContent) as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise EfireError(f"{url} could not be downloaded: {reason}. Check the network and --base-url.") from None
    with replacing(path) as draft:
        draft.write_bytes(content)


def _fetch(client: httpx.Client, url: str, size: int, sha256: str) -> bytearray:
    content = bytearray()
    with client.stream("GET", url) as response:
        for chunk in response.raise_for_status().iter_bytes():
            content += chunk
            if len(content) > size:
                raise WrongContent(f"it is longer than the expected {size:,} bytes")
    if (found := hashlib.sha256(content).hexdigest()) != sha256:
        raise WrongContent(f"its SHA-256 checksum is {found}, not {sha256}")
    return content


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error or error.response.status_code == httpx.codes.TOO_MANY_REQUESTS
    return isinstance(error, httpx.TransportError | WrongContent) and not isinstance(error, httpx.UnsupportedProtocol)
