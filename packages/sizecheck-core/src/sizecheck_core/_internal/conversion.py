"""The public way between models and plain data."""

from typing import Any, TypeVar

from sizecheck_core._internal.data import unstructure

T = TypeVar("T")


def to_data(report: object) -> dict[str, Any]:
    """A report as the dicts and lists of its JSON form."""
    data: dict[str, Any] = unstructure(report)
    return data


def from_data(data: object, cls: type[T]) -> T:
    """Plain data as an attrs class, strictly. `InputError` names the first place that is wrong."""
    from sizecheck_core._internal.structuring import structure  # cattrs is slow to import

    return structure(data, cls)
