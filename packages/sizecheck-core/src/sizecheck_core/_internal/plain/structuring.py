"""Plain data into models, strictly: cattrs by default would take "3", 1.9 and true for integers."""

import functools
import types
import typing
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeVar

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, override

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.plain.unstructuring import key_of

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]

LARGEST_INTEGER = 2**53


class _MismatchError(Exception):
    """A value is not of its field's type."""


def structure(data: object, cls: type[T], hint: str = "Correct it and try again.") -> T:
    """Build `cls`, or name the first place that is wrong. Unknown keys are passed over, and null is absent."""
    try:
        return _converter().structure(data, cls)
    except (cattrs.BaseValidationError, _MismatchError) as error:
        raise InputError(_explain(error, "", cls), hint) from None


def _explain(error: BaseException, place: str, hint: Any) -> str:
    if isinstance(error, cattrs.ClassValidationError):
        if isinstance(error.exceptions[0], InputError):  # from the class's own validator
            raise error.exceptions[0] from None
        inner, attribute = error.group_exceptions()[0][0]
        return _explain(inner, f"{place}.{attribute.name}".removeprefix("."), attribute.type)
    if isinstance(error, cattrs.IterableValidationError):
        inner, item = error.group_exceptions()[0][0]
        return _explain(inner, f"{place}[{item.index}]", item.type)
    found = "is missing" if isinstance(error, KeyError) else f"is {error}"
    return f"{place or 'the input'} must be {_expectation(hint)}, but {found}"


def _expectation(hint: Any) -> str:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (Annotated, types.UnionType, typing.Union):
        return _expectation(arguments[0])
    if origin is Literal:
        return "one of " + ", ".join(arguments)
    if origin is tuple:
        return "a list"
    return {int: "an integer >= 0", float: "a number", str: "a string", bool: "true or false"}.get(hint, "an object")


def _mismatch(value: object) -> _MismatchError:
    if value is None or isinstance(value, bool):
        return _MismatchError({None: "null", True: "true", False: "false"}[value])
    if isinstance(value, int | float) and abs(value) > LARGEST_INTEGER:
        return _MismatchError("past the limit of 2^53")
    if isinstance(value, list | Mapping):
        return _MismatchError("a list" if isinstance(value, list) else "an object")
    return _MismatchError(repr(value)[:60])


def _integer(value: object, _: object) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not 0 <= value <= LARGEST_INTEGER:
        raise _mismatch(value)
    return value


def _exactly(*kinds: type) -> Hook:
    def hook(value: object, _: object) -> object:
        if type(value) not in kinds:
            raise _mismatch(value)
        return value

    return hook


def _choice(value: object, hint: object) -> object:
    if value not in typing.get_args(hint):
        raise _mismatch(value)
    return value


def _is_kind(origin: object) -> Callable[[object], bool]:
    return lambda hint: typing.get_origin(hint) is origin


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter()

    def sequence(hint: Any) -> Hook:
        items: Any = types.GenericAlias(list, typing.get_args(hint)[:1])
        is_list = _exactly(list, tuple)
        return lambda value, _: tuple(converter.structure(is_list(value, hint), items))

    def model(cls: Any) -> Hook:
        fields = attrs.fields(cls)
        renamed: dict[str, Any] = {field.name: override(rename=key_of(field)) for field in fields}
        build = make_dict_structure_fn(cls, converter, **renamed)
        required = {key_of(field) for field in fields if field.default is attrs.NOTHING}

        def hook(value: object, _: object) -> object:
            if not isinstance(value, dict | Mapping):
                raise _mismatch(value)
            return build({key: item for key, item in value.items() if item is not None or key in required}, cls)

        return hook

    converter.register_structure_hook(int, _integer)
    converter.register_structure_hook(float, _exactly(int, float))
    converter.register_structure_hook(str, _exactly(str))
    converter.register_structure_hook(bool, _exactly(bool))
    converter.register_structure_hook_func(lambda hint: hint == str | int | None, _exactly(str, int))
    converter.register_structure_hook_func(_is_kind(Literal), _choice)
    converter.register_structure_hook_factory(_is_kind(tuple), sequence)
    converter.register_structure_hook_factory(lambda hint: isinstance(hint, type) and attrs.has(hint), model)
    return converter
