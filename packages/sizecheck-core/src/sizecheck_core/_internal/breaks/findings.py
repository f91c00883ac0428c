"""What the searches for breakage give."""

from typing import Annotated, Literal, NamedTuple

from attrs import frozen


@frozen
class Broken:
    """Something that is certainly broken after the change, and was not before it."""

    path: str
    line: int
    kind: Literal["use", "syntax", "conflict"]
    symbol: Annotated[str, "What is used; empty for the other kinds"]
    message: str


class Finding(NamedTuple):
    """A place that a changed definition has left behind, or may have."""

    path: str
    line: int
    problem: str = ""  # what is wrong, as words that follow the definition's name; empty unless that is certain
    is_import: bool = False
