"""Whether a call that was right for one signature is still right for another."""

from collections.abc import Iterator

from sizecheck_core._internal.code.model import Call, Parameter, Passing, Signature

_BY_POSITION = (Passing.POSITIONAL, Passing.EITHER)
_BY_KEYWORD = (Passing.EITHER, Passing.KEYWORD)
_ANY_OTHER_KEYWORD = "?"


def bind(signature: Signature, call: Call) -> list[Parameter] | None:
    """The parameter that each argument goes to, or None if the call does not fit."""
    parameters = signature.parameters
    by_passing = {parameter.passing: parameter for parameter in parameters}
    in_order = [parameter for parameter in parameters if parameter.passing in _BY_POSITION]
    by_name = {parameter.name: parameter for parameter in parameters if parameter.passing in _BY_KEYWORD}

    bound = in_order[: call.positional]
    if extra := call.positional - len(bound):
        if Passing.REST not in by_passing:
            return None
        bound += [by_passing[Passing.REST]] * extra
    for keyword in call.keywords:
        parameter = by_name.get(keyword) or by_passing.get(Passing.KEYWORD_REST)
        if parameter is None or (keyword in by_name and parameter in bound):
            return None
        bound.append(parameter)
    if any(parameter.required and parameter not in bound for parameter in parameters):
        return None
    return bound


def may_take(signature: Signature, call: Call) -> bool:
    return call.spread or bind(signature, call) is not None


def still_fits(call: Call, old: Signature, new: Signature) -> bool:
    """True only if each argument is sure to go where it went."""
    if call.spread or old.convention != new.convention or (old.is_strict and old.result != new.result):
        return False
    after = bind(new, call)
    if after is None:
        return False
    before = bind(old, call)
    if before is None:  # it was written for the new one
        return True
    old_names = {parameter.name for parameter in old.parameters}
    new_names = {parameter.name for parameter in new.parameters}
    for was, now in zip(before, after, strict=True):
        if old.is_strict:
            is_same = was.type == now.type
        else:  # a parameter may be renamed, but not trade places with another
            is_same = was.name == now.name or (was.name not in new_names and now.name not in old_names)
        if not is_same:
            return False
    return True


def takes_every_old_call(old: Signature, new: Signature) -> bool:
    return all(still_fits(call, old, new) for call in _extreme_calls(old))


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
