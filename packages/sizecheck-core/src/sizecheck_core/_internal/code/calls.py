"""Whether a call that was right for one signature is still right for another."""

from collections.abc import Callable, Iterator, Sequence

from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.code.model import Call, Duty, Parameter, Passing, Signature

_BY_POSITION = (Passing.POSITIONAL, Passing.EITHER)
_BY_KEYWORD = (Passing.EITHER, Passing.KEYWORD)
_ANY_OTHER_KEYWORD = "?"
_FUNCTION_TYPE = ")->"
_STEM = 4  # letters

Takes = Callable[[str, str], bool]  # whether what has the first type can be given a value of the second


def mismatch(signature: Signature, call: Call) -> str:
    """What is wrong with a call, as words that follow the callee's name. Empty if it may fit."""
    parameters, call = signature.parameters, _as_received(signature, call)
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
    if Duty.IN_ORDER in signature.duties and not _is_in_order(call.keywords, parameters):
        return "takes its arguments in another order"
    if call.spread:
        return ""

    left = _not_given(signature, call)
    if call.has_trailing:
        if (trailing := _taker_of_trailing(signature, call)) is None:
            return "takes no function after its brackets"
        left = [parameter for parameter in left if parameter is not trailing]
    for parameter in left:
        if parameter.required:
            return f"needs `{parameter.name}`, which is not given" if parameter.name else "needs more arguments"
    return ""


def _as_received(signature: Signature, call: Call) -> Call:
    takes_keywords = any(one.passing in (*_BY_KEYWORD, Passing.KEYWORD_REST) for one in signature.parameters)
    if call.keywords_may_be_one and not takes_keywords:
        return Call(call.positional + 1, spread=call.spread)
    return call


def _is_in_order(keywords: Sequence[str], parameters: Sequence[Parameter]) -> bool:
    names = (parameter.name for parameter in parameters)
    return all(keyword in names for keyword in keywords)  # each search goes on from where the last one stopped


def _not_given(signature: Signature, call: Call) -> list[Parameter]:
    """By position or by name."""
    left, positional = [], call.positional
    for parameter in signature.parameters:
        if positional and parameter.passing in _BY_POSITION:
            positional -= 1
        elif not (parameter.passing in _BY_KEYWORD and parameter.name in call.keywords):
            left.append(parameter)
    return left


def _taker_of_trailing(signature: Signature, call: Call) -> Parameter | None:
    """The last parameter. Where arguments keep their order, the last that still needs one will do."""
    left = _not_given(signature, call)
    if Duty.IN_ORDER in signature.duties:
        left = [parameter for parameter in left if parameter.required] or left
    elif left and left[-1] is not signature.parameters[-1]:
        return None
    return left[-1] if left else None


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
    if _as_received(old, call) != _as_received(new, call):  # a table of options has become keywords, or the reverse
        return True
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
    call = _as_received(signature, call)
    by_passing = {parameter.passing: parameter for parameter in signature.parameters}
    by_name = {parameter.name: parameter for parameter in signature.parameters if parameter.passing in _BY_KEYWORD}
    bound = [parameter for parameter in signature.parameters if parameter.passing in _BY_POSITION][: call.positional]
    while len(bound) < call.positional:
        bound.append(by_passing[Passing.REST])
    bound += [by_name.get(keyword) or by_passing[Passing.KEYWORD_REST] for keyword in call.keywords]
    if call.has_trailing and (trailing := _taker_of_trailing(signature, call)):
        bound.append(trailing)
    return bound


def takes_every_old_call(old: Signature, new: Signature, takes: Takes | None = None) -> bool:
    """Without `takes`, a type that a compiler checks must stay as it is written."""
    if takes is None:
        takes = str.__eq__ if old.is_strict else lambda _new, _old: True
    if new.duties - old.duties or new.raises - old.raises or not takes(old.result, new.result):
        return False
    return all(arguments_still_fit(call, old, new, takes) for call in _extreme_calls(old))


def _extreme_calls(signature: Signature) -> Iterator[Call]:
    """The shortest call, the longest, the most named, and one with a function after it. These stand for all others."""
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

    if in_order and not keywords and _FUNCTION_TYPE in in_order[-1].type and signature.is_strict:
        yield Call(len(in_order) - 1, has_trailing=True)
