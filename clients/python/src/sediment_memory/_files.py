"""The files that `import_` sends and `export` writes."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from ._calls import Call, Result, SedimentError

# A bare string is a path, as in the library.
Source = str | os.PathLike[str] | bytes | IO[bytes]
Destination = str | os.PathLike[str] | IO[bytes]

LONGEST_NAME = 256


def with_source_name(call: Call[Result], source: Source) -> Call[Result]:
    """A file's name helps to tell its format."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    if call.fields["name"] is not None or not isinstance(path, str | os.PathLike):
        return call
    return replace(call, fields={**call.fields, "name": Path(path).name[-LONGEST_NAME:]})


def with_destination_format(call: Call[Result], destination: Destination) -> Call[Result]:
    is_markdown = isinstance(destination, str | os.PathLike) and Path(destination).suffix.lower() in (
        ".md",
        ".markdown",
    )
    return replace(call, fields={**call.fields, "format": call.fields["format"] or "markdown"}) if is_markdown else call


@contextmanager
def reading(source: Source) -> Iterator[IO[bytes]]:
    if isinstance(source, io.TextIOBase):
        raise SedimentError("invalid_input", 'source: open the file with "rb".')
    if isinstance(source, bytes):
        yield io.BytesIO(source)
    elif isinstance(source, str | os.PathLike):
        if Path(source).is_dir():
            raise SedimentError("invalid_input", f"{source} is not a file. Send a folder as a ZIP.")
        with _explaining(f"Can't read {source}"), open(source, "rb") as file:
            yield file
    else:
        yield source


@contextmanager
def writing(destination: Destination) -> Iterator[IO[bytes]]:
    """An earlier export at the same path is replaced only by a finished one, which its owner alone may read."""
    if isinstance(destination, io.TextIOBase):
        raise SedimentError("invalid_input", 'destination: open the file with "wb".')
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    path = Path(destination)
    with _explaining(f"Can't write {path}"):
        # A device or a pipe must be written to, not replaced.
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                yield device
            return
        handle, partial = tempfile.mkstemp(dir=path.parent, suffix=".partial")
        try:
            with open(handle, "wb") as file:
                yield file
            os.replace(partial, path)
        finally:
            Path(partial).unlink(missing_ok=True)


@contextmanager
def _explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as cause:
        raise SedimentError("not_found", f"{failure}: {cause.strerror}.") from cause
    except OSError as cause:
        raise SedimentError("invalid_input", f"{failure}: {cause.strerror}.") from cause
