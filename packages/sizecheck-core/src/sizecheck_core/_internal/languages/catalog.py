"""What is known of languages without parsing them, those that we cannot read included. All in lower case."""

import re

PROGRAM_EXTENSIONS = frozenset(
    """ada adb asm astro bash bat c cc cjs clj cljs cmd coffee cpp cr cs cts cu cxx d dart elm erl ex exs f f90
    fish fs gleam go groovy h hh hpp hs hx java jl js jsonnet jsx kt kts lisp lua m mjs ml mm mts nim nu pas php
    pl pm proto ps1 pxd py pyi pyx r rb rkt rs sc scala scm sh sol sql svelte swift tcl thrift ts tsx v vb vue
    zig zsh""".split()
)
GENERATED_NAMES = re.compile(
    r".*(?:_pb2(?:_grpc)?\.pyi?|\.pb(?:\.gw)?\.(?:go|cc|h|swift|dart)|_pb\.(?:js|d\.ts|rb)|[.-]min\.(?:m?js|css)"
    r"|\.(?:m?js|css)\.map|\.snap|\.ambr|\.(?:g|freezed)\.dart|\.(?:g|designer)\.cs|\.generated\.\w+)|zz_generated.*"
)
GENERATOR_WORDS = frozenset(["pb", "2", "grpc", "gen", "generated", "mock"])  # what a tool adds to its source's name
TEST_WORDS = frozenset(["test", "tests", "spec", "conftest"])

FOLDER_STEMS = frozenset(["__init__", "__main__", "index", "mod"])  # such a file is imported by its folder's name
VAGUE_STEMS = FOLDER_STEMS | {"main", "lib", "tests"}

# In these, spacing means nothing between tokens.
SPACED_BY_TOKENS = frozenset(
    "c cc cjs cpp cs cts cxx dart go h hpp java js json jsonc jsx kt mjs mts proto py pyi rs ts tsx".split()
)
# In these, only the amount of space between words means nothing.
SPACED_BY_WORDS = frozenset(
    """adoc bash css gradle groovy hcl htm html less lua markdown md php rb rst scala scss sh sql svelte swift tf toml
    vue xml yaml yml""".split()
)
INDENTATION_MATTERS = frozenset("adoc markdown md py pyi rst scala yaml yml".split())

# The line that starts a test, in languages that keep tests in their source files.
INLINE_TESTS = {"rs": re.compile(rb"\s*#\[(?:\w+::)*test\b")}
