"""Turns calls into requests, and replies into results or errors. It does no I/O, so both clients share it."""

import json
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Generic, Literal, NotRequired, Protocol, TypedDict, TypeVar, cast, runtime_checkable
from urllib.parse import quote

import httpx

from .types import ErrorCode

Result = TypeVar("Result")

LINES_TYPE = "application/x-ndjson"
REPORT_HEADER = "Sediment-Report"

# A server that asks for a longer wait than this gets no retry.
LONGEST_WAIT_SECONDS = 5


class SedimentError(Exception):
    """Every failure. Switch on `code`; `message` names the cause, and may change."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Progress(TypedDict):
    """How far a long call has come. `total` is None while it is unknown."""

    step: str
    done: int
    total: int | None
    label: NotRequired[str]


OnProgress = Callable[[Progress], object]


@runtime_checkable
class Model(Protocol):
    """A pydantic object, such as a message of LangChain's or OpenAI's."""

    def model_dump(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Route(Generic[Result]):
    verb: str
    path: str
    fields_in: Literal["query", "body"]
    subject_options: Sequence[str]
    long: bool = False


@dataclass(frozen=True)
class Call(Generic[Result]):
    """`subject` holds the subject's id and options. Both mappings use the server's names, and None for "not given"."""

    route: Route[Result]
    subject: Mapping[str, object]
    fields: Mapping[str, object]
    on_progress: OnProgress | None = None


class Server:
    """An address, with the settings for calling it."""

    def __init__(self, url: str, key: str | None, timeout: float | None, retries: int) -> None:
        self._key = (key or "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise SedimentError("invalid_input", "key: is not a key")
        if not re.match(r"https?://[^/]", url):
            raise SedimentError("invalid_input", "url: must begin with http:// or https://")
        with _encoding():
            self._origin = httpx.URL(url).netloc.decode()
        self._url = url.rstrip("/")
        self._timeout = timeout
        self.retries = retries

    def request(self, call: Call[Any]) -> dict[str, Any]:
        """The arguments for httpx's `stream`."""
        route = call.route
        fields = {name: value for name, value in call.fields.items() if value is not None}
        options = {name: call.subject[name] for name in route.subject_options}
        headers = {"Accept": LINES_TYPE if route.long else "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"

        with _encoding():
            path = re.sub(
                r"{(\w+)}", lambda at: _segment(at[1], fields.pop(at[1], call.subject.get(at[1]))), route.path
            )
            query = _query(options | fields if route.fields_in == "query" else options)
            request: dict[str, Any] = {"method": route.verb, "url": httpx.URL(self._url + path, params=query)}
            if route.fields_in == "body":
                request["content"] = _to_json(fields)
                headers["Content-Type"] = "application/json"
        timeout = httpx.Timeout(None, connect=self._timeout) if route.long else self._timeout
        return request | {"headers": headers, "timeout": timeout}

    @contextmanager
    def answering(self) -> Iterator[None]:
        try:
            yield
        except httpx.HTTPError as cause:
            reason = str(cause) or type(cause).__name__
            raise SedimentError("unavailable", f"No answer from Sediment at {self._origin}: {reason}") from cause


def wait_before_retry(refusal: httpx.Response, retries_left: int) -> float:
    """Gives the seconds to wait, or raises the reply's error.

    The server sends `Retry-After` only when it has done nothing, so even a write is safe to repeat.
    """
    seconds = refusal.headers.get("Retry-After", "")
    if retries_left > 0 and seconds.isdecimal() and int(seconds) <= LONGEST_WAIT_SECONDS:
        return int(seconds) * random.uniform(1, 1.5)
    with _from_sediment(refusal):
        error = refusal.json()["error"]
        raise SedimentError(error["code"], error["message"])


class ResultReader(Generic[Result]):
    """Reads a reply that is either the result, or lines of progress that end with it."""

    def __init__(self, call: Call[Result], response: httpx.Response) -> None:
        self._on_progress = call.on_progress
        self._response = response
        self._has_lines = response.headers.get("Content-Type", "").startswith(LINES_TYPE)
        self._unread = bytearray()
        self._last: dict[str, Any] = {}

    def feed(self, chunk: bytes) -> None:
        self._unread += chunk
        if not self._has_lines or b"\n" not in chunk:
            return
        # Split as bytes: httpx's own lines also end at U+2028, which a user's text may hold.
        *lines, self._unread = self._unread.split(b"\n")
        for line in filter(None, lines):
            with _from_sediment(self._response):
                self._last = json.loads(line)
            if self._on_progress and "progress" in self._last:
                self._on_progress(self._last["progress"])

    def result(self) -> Result:
        with _from_sediment(self._response):
            last = self._last if self._has_lines else {"result": json.loads(self._unread)}
            if "error" in last:
                raise SedimentError(last["error"]["code"], last["error"]["message"])
        if "result" not in last:
            raise SedimentError("unavailable", "The reply ended before its result. Call again to carry on.")
        return cast(Result, last["result"])


def read_report(_call: Call[Result], download: httpx.Response) -> Result:
    with _from_sediment(download):
        return cast(Result, json.loads(download.headers[REPORT_HEADER]))


@contextmanager
def _from_sediment(response: httpx.Response) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError) as cause:
        message = f"Something other than Sediment answered, with status {response.status_code}."
        raise SedimentError("unavailable", message) from cause


@contextmanager
def _encoding() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, RecursionError, httpx.InvalidURL) as cause:
        raise SedimentError("invalid_input", f"An argument can't be sent: {cause}") from cause


def _segment(name: str, value: object) -> str:
    if not isinstance(value, str) or value in ("", ".", ".."):
        raise SedimentError("invalid_input", f"{name}: {value!r} can't be part of an address.")
    return quote(value, safe="")


def _query(fields: Mapping[str, object]) -> dict[str, list[str]]:
    """A list repeats its name. An empty one is a filter too, so it leaves its name behind."""
    query = {}
    for name, value in fields.items():
        if value is not None:
            items = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
            query[name] = [_to_text(item) for item in items] or [""]
    return query


def _to_text(value: object) -> str:
    if isinstance(value, date):
        return _to_iso(value)
    return value if isinstance(value, str) else _to_json(value)


def _to_iso(time: date) -> str:
    # Python takes a time without a zone for local, and the server would take it for UTC.
    return (time.astimezone() if isinstance(time, datetime) and time.tzinfo is None else time).isoformat()


def _to_json(value: object) -> str:
    return json.dumps(value, default=_to_plain, allow_nan=False, separators=(",", ":"))


def _to_plain(value: object) -> object:
    if isinstance(value, date):
        return _to_iso(value)
    if isinstance(value, Model):
        return value.model_dump()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"JSON has no {type(value).__name__}")
