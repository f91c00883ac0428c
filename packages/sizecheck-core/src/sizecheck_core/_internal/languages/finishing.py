"""Amendments to a file's definitions that several languages make."""

from attrs import evolve

from sizecheck_core._internal.code.model import Definition, Kind, Names, Role


def mark_test_classes(definitions: dict[Names, Definition]) -> None:
    """Those around a test, whatever they are called."""
    tests = [names for names, one in definitions.items() if one.kind is not Kind.TYPE and Role.TEST in one.roles]
    for names in {test[:depth] for test in tests for depth in range(1, len(test))}:
        if names in definitions and definitions[names].kind is Kind.TYPE:
            definitions[names] = evolve(definitions[names], roles=definitions[names].roles | {Role.TEST})
