"""Reading JUnit XML reports."""

import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import decode

_MOST_BYTES = 2**28


class Result(NamedTuple):
    """One test, under the names that its runner gave it."""

    file: str
    classname: str
    name: str
    seconds: float


class Suite(NamedTuple):
    name: str
    seconds: float  # with its set-up
    results: list[Result]


def unusable(path: str, problem: str) -> InputError:
    hint = "Give --timings the JUnit XML report of a whole run, such as `pytest --junitxml=junit.xml` writes."
    return InputError(f"the timings in {path} cannot be used: {problem}", hint)


def read_suites(path: str) -> list[Suite]:
    """Of a report, or of a folder of them, as Surefire and Gradle write one for each class."""
    files = sorted(map(str, Path(path).glob("*.xml"))) if os.path.isdir(path) else [path]
    suites = [suite for file in files for suite in _suites_in(file) if suite.results]
    if not suites:
        raise unusable(path, "no test there has a time")
    return suites


def _suites_in(path: str) -> Iterator[Suite]:
    try:
        with open(path, "rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise unusable(path, error.strerror or "it cannot be read") from None
    if not content.strip():
        raise unusable(path, "the file is empty")
    if len(content) > _MOST_BYTES:
        raise unusable(path, "the file is over 256 MiB")
    try:
        yield from _Reader().read(decode(content))
    except expat.ExpatError as error:
        raise unusable(path, f"it is not XML, or is damaged ({error})") from None
    except ValueError as error:
        raise unusable(path, str(error)) from None


class _Reader:
    """It builds no tree, since most of a report is what the tests printed."""

    def __init__(self) -> None:
        self._open: list[tuple[Suite, str]] = []  # each with its file
        self._suites: list[Suite] = []

    def read(self, text: str) -> list[Suite]:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = _refuse_entity
        self._start("testsuite", {})  # for tests that stand in none
        parser.Parse(text.lstrip(), True)
        return self._suites

    def _start(self, tag: str, attributes: Mapping[str, str]) -> None:
        file = attributes.get("file") or attributes.get("filepath") or (self._open[-1][1] if self._open else "")
        name, time = attributes.get("name", ""), attributes.get("time")
        if tag == "testsuite":
            self._suites.append(Suite(name, _seconds(time or "0"), []))
            self._open.append((self._suites[-1], file))
        elif tag == "testcase" and time:
            self._open[-1][0].results.append(Result(file, attributes.get("classname", ""), name, _seconds(time)))

    def _end(self, tag: str) -> None:
        if tag == "testsuite":
            self._open.pop()


def _refuse_entity(*_: object) -> None:
    raise ValueError("it declares an entity, which no test report does")


def _seconds(text: str) -> float:
    """Some runners follow the machine's locale, with `1,234.5` or `0,25`."""
    try:
        seconds = float(text.replace(",", "" if "." in text else "."))
    except ValueError:
        seconds = math.nan
    if not abs(seconds) < 1e9:
        raise ValueError(f"{text[:40]!r} is no number of seconds")
    return max(seconds, 0)  # a clock may be set back during a test
