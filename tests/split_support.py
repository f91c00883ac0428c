"""Looking at a change as the planner does: its pieces, their needs, and the states that those allow."""

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.split.followers import Followers
from support import lines


def module(name, size, uses=None):
    """One long function, which no plan can cut."""
    start = f"from {uses} import f as below" if uses else "below = int"
    return f"{start}\n\n\n{function('f', size, name, 'below()')}"


def function(name, size, tag=None, result="1"):
    body = "".join(f"    {line}\n" for line in lines(size, tag or name).splitlines())
    return f"def {name}():\n{body}    return {result}\n"


def case(name):
    return f"import unittest, {name}\nclass Test{name.title()}(unittest.TestCase):\n    def test(self): {name}.f()\n"


BASE = {"test_base.py": "import unittest\nclass Base(unittest.TestCase):\n    def test(self): pass\n"}
LAYERS = {"store.py": module("s", 90), "service.py": module("v", 90, "store"), "api.py": module("a", 90, "service")}
LAYERS |= {f"test_{path}": case(path[:-3]) for path in LAYERS}


def parts_of(report):
    return [set(part.files) for part in report.plans[0].parts]


def states(groundwork):
    """The least that can land with each piece, and the most that can land without it."""
    pieces, constraints = groundwork.pieces.all, groundwork.constraints
    followers = Followers(pieces, constraints)
    closures = {piece: walk([piece], constraints.of) for piece in pieces if piece not in followers}
    groups = [*closures.values(), *([one for one in closures if piece not in closures[one]] for piece in closures)]
    found = {}
    for group in groups:
        landed, rest = followers.settled([group, [piece for piece in pieces if piece not in group]])
        if landed and rest:
            found[tuple(map(id, landed))] = landed
    return list(found.values())


def text_with(change, path, *labels):
    """A file once these of its pieces have landed, with all that they need."""
    groundwork = change._analysis.groundwork
    pieces, file = groundwork.pieces.all, groundwork.pieces.files[path]
    chosen = [piece for piece in file.pieces if piece.label in labels]
    assert len(chosen) == len(labels), [piece.label for piece in file.pieces]
    group = walk(chosen, groundwork.constraints.of)
    rest = [piece for piece in pieces if piece not in group]
    return file.text(Followers(pieces, groundwork.constraints).settled([group, rest])[0])
