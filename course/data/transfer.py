"""Fetching one file over HTTP: when to try again, and what to say when that does not help."""

import math
import ssl
import sys
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import BaseHTTPResponse, Retry, exceptions

RETRIES = 4
BACKOFF_SECONDS = 1
LONGEST_WAIT_SECONDS = 60
CONNECT_SECONDS = 10
SILENCE_SECONDS = 30
BUSY = (408, 429, *range(500, 600))
DROPPED = (exceptions.ProtocolError, exceptions.ReadTimeoutError, exceptions.SSLError)


class TransferFailed(Exception):
    """Its message gives the cause, and advice that suits it."""


def transfer(
    url: str, target: Path, label: str, token: str | None = None, patience: float = 0
) -> None:
    """Write the file at `url` to `target`, with a progress bar.

    `patience` lengthens the time, in seconds, for which the server may be silent.
    """
    retry: Retry = _Retry(
        total=RETRIES,
        connect=0,  # With no network, waiting would not help.
        other=1,  # A failure at a proxy or in TLS may be only a dropped connection.
        status_forcelist=BUSY,
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    timeout = (CONNECT_SECONDS, max(SILENCE_SECONDS, patience))
    try:
        while True:
            with requests.Session() as session:
                for scheme in ("http://", "https://"):
                    session.mount(scheme, _Adapter(max_retries=retry))
                with session.get(url, headers=headers, timeout=timeout, stream=True) as reply:
                    if not reply.ok:
                        raise TransferFailed(_explain_refusal(reply))
                    try:
                        return _save(reply, target, label)
                    except DROPPED as error:
                        # urllib3 retries by itself only until the headers have come.
                        retry = (reply.raw.retries or retry).increment("GET", url, error=error)
            retry.sleep()
    except (requests.RequestException, exceptions.HTTPError) as error:
        raise TransferFailed(_explain_failure(error)) from error


class _Retry(Retry):
    """Says when it waits, and gives up at once if it is asked to wait for long."""

    def increment(self, *arguments: Any, **details: Any) -> "_Retry":
        response = details.get("response")
        if response and (self.get_retry_after(response) or 0) > LONGEST_WAIT_SECONDS:
            return Retry.increment(self.new(total=0), *arguments, **details)
        return super().increment(*arguments, **details)

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except exceptions.InvalidHeader:
            return 0

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        if seconds := (response and self.get_retry_after(response)) or self.get_backoff_time():
            print(f"The download failed. Trying again in {math.ceil(seconds)} s.", flush=True)
        super().sleep(response)


class _Adapter(HTTPAdapter):
    """Also trusts the system's certificates, which is where a campus proxy's are installed."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, {**pool, "ssl_context": ssl.create_default_context()}


def _save(reply: requests.Response, target: Path, label: str) -> None:
    size = reply.raw.length_remaining
    # The bar would go to stderr, which a notebook paints red.
    bar = tqdm(desc=label, total=size, unit="B", unit_scale=True, file=sys.stdout)
    with bar, target.open("wb") as file:
        for chunk in reply.raw.stream(2**16, decode_content=True):
            file.write(chunk)
            bar.update(reply.raw.tell() - bar.n)


def _explain_refusal(reply: requests.Response) -> str:
    status = reply.status_code
    seconds = _Retry().get_retry_after(reply.raw)
    when = f"in {math.ceil(seconds / 60)} min" if seconds else "in a few minutes"
    if status in (404, 410):
        return (
            f"The server has no such file (HTTP {status}), so trying again will not help. "
            "A newer version of the course may know where it has gone."
        )
    if status == 429:
        return (
            "The server has had too many requests (HTTP 429), perhaps from others on your "
            f"network. Try again {when}."
        )
    if status in BUSY:
        return f"The server is down or overloaded (HTTP {status}). Try again {when}."
    if status == 401 and "Authorization" in reply.request.headers:
        return "The server rejected your access token (HTTP 401). Renew or remove the token."
    return (
        f"Access was refused (HTTP {status}), by the server or by a filter on your network. "
        "Try another network, or ask whoever runs this one to allow the address."
    )


def _explain_failure(error: BaseException) -> str:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)

    def because_of(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if because_of(ssl.SSLCertVerificationError):
        return (
            "The server's certificate is not trusted. Check this computer's date, and sign in to "
            "the network if it asks. If the network inspects traffic, set the REQUESTS_CA_BUNDLE "
            "variable to the path of its certificate."
        )
    if because_of(exceptions.ProxyError):
        return (
            "The proxy could not be reached, or did not pass the request on. Check the "
            "HTTPS_PROXY and HTTP_PROXY variables, or the system's proxy settings."
        )
    if because_of(exceptions.ConnectTimeoutError):  # Refusals and unknown names are among these.
        return "There is no connection to the server. Connect to the internet and try again."
    if because_of(*DROPPED):
        return "The connection kept dropping or stalling. Try again, on a steadier one if you can."
    return f"The request failed: {error}."
