"""Whether a call that was right for one signature is still right for another."""

from collections.abc import Callable, Iterator

from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.code.model import Call, Parameter, Passing, Signature

_BY_POSITION = (Passing.POSITIONAL, Passing.EITHER)
_BY_KEYWORD = (Passing.EITHER, Passing.KEYWORD)
_ANY_OTHER_KEYWORD = "?"
_STEM = 4  # letters

Takes = Callable[[str, str], bool]  # whether what has the first type can be given a value of the second


def mismatch(signature: Signature, call: Call) -> str:
    """What is wrong with a call, as words that follow the callee's name. Empty if it may fit."""
    parameters = signature.parameters
    passings = {parameter.passing for parameter in parameters}
    in_order = [parameter for parameter in parameters if parameter.passing in _BY_POSITION]
    if call.positional > len(in_order) and Passing.REST not in passings:
        return f"takes {counted(len(in_order), 'argument')} by position, and is given {call.positional}"

    given = in_order[: call.positional]
    by_name = {parameter.name: parameter for parameter in parameters if parameter.passing in _BY_KEYWORD}
    for keyword in call.keywords:
        if keyword not in by_name and Passing.KEYWORD_REST not in passings:
            return f"takes no argument called `{keyword}`"
        if by_name.get(keyword) in given:
            return f"is given `{keyword}` twice"
    if call.spread:
        return ""

    others = [*in_order[call.positional :], *(one for one in parameters if one.passing is Passing.KEYWORD)]
    for parameter in others:
        if parameter.required and not (parameter.name in by_name and parameter.name in call.keywords):
            return f"needs `{parameter.name}`, which is not given" if parameter.name else "needs more arguments"
    return ""


def may_take(signature: Signature, call: Call) -> bool:
    return not mismatch(signature, call)


def arguments_still_fit(call: Call, old: Signature, new: Signature, takes: Takes) -> bool:
    """True only if each argument is sure to go where it went."""
    if call.spread or not may_take(new, call):
        return False
    if not may_take(old, call):  # it was written for the new one
        return True
    old_names = {parameter.name for parameter in old.parameters}
    new_names = {parameter.name for parameter in new.parameters}
    for was, now in zip(_bound(old, call), _bound(new, call), strict=True):
        if not takes(now.type, was.type):
            return False
        has_traded_places = was.name != now.name and (was.name in new_names or now.name in old_names)
        if not old.is_strict and (has_traded_places or _is_another_parameter(was, now)):
            return False
    return True


def _is_another_parameter(was: Parameter, now: Parameter) -> bool:
    """One that was only renamed keeps its type, or the start of its name."""
    is_retyped = bool(was.type and now.type) and was.type != now.type
    return is_retyped and was.name.lstrip("_")[:_STEM] != now.name.lstrip("_")[:_STEM]


def _bound(signature: Signature, call: Call) -> list[Parameter]:
    """The parameter that each argument of a fitting call goes to."""
    by_passing = {parameter.passing: parameter for parameter in signature.parameters}
    by_name = {parameter.name: parameter for parameter in signature.parameters if parameter.passing in _BY_KEYWORD}
    bound = [parameter for parameter in signature.parameters if parameter.passing in _BY_POSITION][: call.positional]
    while len(bound) < call.positional:
        bound.append(by_passing[Passing.REST])
    return bound + [by_name.get(keyword) or by_passing[Passing.KEYWORD_REST] for keyword in call.keywords]


def takes_every_old_call(old: Signature, new: Signature, takes: Takes | None = None) -> bool:
    """Without `takes`, a type that a compiler checks must stay as it is written."""
    if takes is None:
        takes = str.__eq__ if old.is_strict else lambda _new, _old: True
    if new.duties - old.duties or new.raises - old.raises or not takes(old.result, new.result):
        return False
    return all(arguments_still_fit(call, old, new, takes) for call in _extreme_calls(old))


def _extreme_calls(signature: Signature) -> Iterator[Call]:
    """The shortest call, the longest, and the one with the most keywords. What takes these takes all the others."""
    passings = {parameter.passing for parameter in signature.parameters}
    in_order = [parameter for parameter in signature.parameters if parameter.passing in _BY_POSITION]
    keywords = [parameter for parameter in signature.parameters if parameter.passing is Passing.KEYWORD]
    required = tuple(parameter.name for parameter in keywords if parameter.required)
    yield Call(sum(parameter.required for parameter in in_order), required)
    yield Call(len(in_order) + (Passing.REST in passings), required)

    names = [parameter.name for parameter in signature.parameters if parameter.passing in _BY_KEYWORD]
    if Passing.KEYWORD_REST in passings:
        names.append(_ANY_OTHER_KEYWORD)
    yield Call(sum(parameter.passing is Passing.POSITIONAL for parameter in in_order), tuple(names))
