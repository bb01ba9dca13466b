"""Answers `urllib.request.urlopen` on the Spark UI's address from the engine."""

from __future__ import annotations

import io
from collections.abc import Callable
from http.client import HTTPMessage, responses
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.response import addinfourl

from pyspark._larder import state

_UI_HOSTS = ("localhost:4040", "127.0.0.1:4040")


def answering_ui(real_urlopen: Callable[..., Any]) -> Callable[..., Any]:
    def urlopen(url: Any, *args: Any, **kwargs: Any) -> Any:
        address = url if isinstance(url, str) else url.full_url
        if urlsplit(address).netloc in _UI_HOSTS:
            return _answer(address)
        return real_urlopen(url, *args, **kwargs)

    return urlopen


def _answer(address: str) -> addinfourl:
    context = state.current.context
    if context is None:
        raise URLError(ConnectionRefusedError("the Spark UI ends with its session"))
    path = urlsplit(address)._replace(scheme="", netloc="", fragment="").geturl()
    reply = context._channel.call("rest", path=path)
    status, body = reply["status"], io.BytesIO(reply["body"].encode())
    headers = HTTPMessage()
    headers["Content-Type"] = "application/json"
    if status >= 400:
        raise HTTPError(address, status, responses[status], headers, body)
    return addinfourl(body, headers, address, status)
