"""What sort of thing a definition is to its users. Nothing here needs an index."""

from sizecheck_core._internal.code.model import MEMBERS, Definition, Kind, Role

CLASSES = (Kind.TYPE, Kind.INTERFACE)


def is_constructor(definition: Definition | None) -> bool:
    return definition is not None and Role.CONSTRUCTOR in definition.roles


def is_used_as_member(definition: Definition) -> bool:
    return definition.kind in MEMBERS or bool(definition.receivers)


def is_read(definition: Definition) -> bool:
    """Whether it is a member that is used without being called."""
    is_value = definition.kind in (Kind.FIELD, Kind.ATTRIBUTE) and not definition.signatures
    return is_value or Role.PROPERTY in definition.roles


def is_now_called(old: Definition, new: Definition) -> bool:
    """Whether a plain value has turned into something that a compiler wants arguments for."""
    was_value = old.kind in (Kind.CONSTANT, Kind.VARIANT) and not old.signatures
    return was_value and any(signature.is_strict for signature in new.signatures)
