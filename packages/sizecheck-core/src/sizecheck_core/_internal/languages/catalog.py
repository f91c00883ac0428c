"""What is known of languages without parsing them, those that we cannot read included. All in lower case."""

import re

PROGRAM_EXTENSIONS = frozenset(
    """ada adb asm astro bash bat c cc cjs clj cljs cmd coffee cpp cr cs cts cu cxx d dart elm erl ex exs f f90
    fish fs gleam go groovy h hh hpp hs hx java jl js jsonnet jsx kt kts lisp lua m mjs ml mm mts nim nu pas php
    pl pm proto ps1 pxd py pyi pyx r rb rkt rs sc scala scm sh sol sql svelte swift tcl thrift ts tsx v vb vue
    zig zsh""".split()
)
GENERATED_NAMES = re.compile(
    r".*(?:_pb2(?:_grpc)?\.pyi?|\.pb(?:\.gw)?\.(?:go|cc|h|swift|dart)|_pb\.(?:js|(?:d\.)?ts|rb)|\.min\.(?:m?js|css)"
    r"|\.(?:[cm]?js|css)\.map|\.snap|\.ambr|\.(?:g|freezed)\.dart|\.(?:g|designer|feature)\.(?:cs|vb)"
    r"|\.gen(?:erated)?\.(?:d\.)?\w+|\.zep\.(?:c|h|php)|_tlb\.pas)|zz_generated.*"
)
MINIFIED_NAMES = re.compile(r".*-min\.(?:m?js|css)")  # which `array-min.js` need not be
GENERATOR_WORDS = frozenset(["pb", "2", "grpc", "gen", "generated", "mock"])  # what a tool adds to its source's name
TEST_WORDS = frozenset(["test", "tests", "spec", "conftest"])

FOLDER_STEMS = frozenset(["__init__", "__main__", "index", "mod"])  # such a file is imported by its folder's name
PROGRAM_STEMS = frozenset(["__main__"])  # such a file runs when its folder is started as a program
MODULE_STARTERS = ("-m", "executable", "run_module", "subprocess")  # words of the code that starts one
PROGRAM_STARTERS = ("child_process", "cross-spawn", "execa", "os/exec", "pexpect", "subprocess", "tinyexec")  # modules
# A language's own words for a failure of any kind. A test that spells one is no nearer to a change that does.
VAGUE_WORDS = frozenset("Error Exception RuntimeError RuntimeException panic raise throw throws".split())
VAGUE_STEMS = FOLDER_STEMS | {"main", "lib", "tests"}

# Lines may move between the extensions of one group.
SHARED_CODE = ("c cc cpp cxx h hh hpp", "kt kts", "bash sh", "yaml yml", "css less scss", "htm html", "json jsonc")

# In these, spacing means nothing between tokens.
_C_LIKE = "c cc cjs cpp cs cts cxx dart go h hpp java js json jsonc kt kts mjs mts proto rs ts"
SPACED_BY_TOKENS = frozenset(f"{_C_LIKE} py pyi".split())
BROKEN_ANYWHERE = frozenset("c cc cpp cs cxx dart h hpp java json jsonc proto rs".split())  # nor does a line break
# In these, only the amount of space between words means nothing.
SPACED_BY_WORDS = frozenset(
    "adoc bash css gradle groovy hcl less lua markdown md php rb rst scala scss sh sql swift tf toml".split()
)
SPACED_BY_KEYS = frozenset(["yaml", "yml"])  # only the space before a value does
SPACED_BY_LINES = frozenset("htm html jsx svelte tsx vue xml".split())  # only the space around a line does
INDENTATION_MATTERS = frozenset("adoc markdown md py pyi rst scala yaml yml".split())
LINE_ENDS_MATTER = frozenset("bash bat cmd sh zsh".split())
BROKEN_BY_SPACES = frozenset(["markdown", "md"])

# Patterns for comments and for text that is kept as written, each with the extensions that have it. The first wins.
_SLASHES = f"{_C_LIKE} gradle groovy hcl jsx less php scala scss swift tf tsx"
_WITH_STRINGS_ON_ONE_LINE = f"{_SLASHES.replace(' rs', '')} css lua py pyi toml"
COMMENTS = {
    r"//[^\n]*": _SLASHES,
    r"/\*.*?(?:\*/|\Z)": f"{_SLASHES} css sql",
    r"(?<![^\s])#[^\n]*": "bash hcl php py pyi rb sh tf toml yaml yml zsh",
    r"--(?!\[=*\[)[^\n]*": "lua sql",
    r"<!--.*?(?:-->|\Z)": "htm html markdown md svelte vue xml",
    r'(?<=:\n)[ \t]*"{3}.*?"{3}': "py pyi",
}
STRINGS = {
    r'"{3}.*?(?:"{3}|\Z)': "cs dart gradle groovy java kt kts py pyi scala swift toml",
    r"'{3}.*?(?:'{3}|\Z)": "dart gradle groovy py pyi toml",
    r"^[ \t]*(?P<fence>`{3,}|~{3,}).*?(?:^[ \t]*(?P=fence)|\Z)": "markdown md",
    r"`(?:[^`\\]|\\.?)*+(?:`|\Z)": "cjs cts htm html js jsx mjs mts svelte ts tsx vue",
    r"`[^`]*+(?:`|\Z)": "go",
    r"<<[-~<]? ?\\?[\"']?(?P<end>[A-Za-z_]\w*).*?(?:^[ \t]*(?P=end)\b|\Z)": "bash hcl php pl pm rb sh tf zsh",
    r"^[ \t]*<[^?\n][^\n]*?(?=<\?)|\?>.*?(?=<\?|\Z)": "php",  # what is printed as it stands
    r'\bR"(?P<tag>\w*)\(.*?(?:\)(?P=tag)"|\Z)': "cc cpp cxx h hpp",
    r'\br(?P<hashes>#+)".*?(?:"(?P=hashes)|\Z)': "rs",
    r'@\$?"(?:[^"]|"")*+(?:"|\Z)': "cs",
    r"\[=*\[.*?(?:\]=*\]|\Z)": "lua",
    r"%[qQ]?(?:\([^)]*+|\{[^}]*+|\[[^]]*+)": "rb",
    r"<(?P<element>pre|textarea)\b.*?(?:</(?P=element)|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)": "htm html svelte vue xml",
    r"<(?P<part>template|style)\b[^>]{0,99}\blang=.(?!s?css|less|html|post).*?(?:^</(?P=part)|\Z)": "svelte vue",
    r"^(?P<indent> *+)[^\n#]*[:-] +[|>][-+\d]* *(?:\n+(?P=indent) [^\n]*)*+": "yaml yml",
    r"'(?:[^'\\\n]|\\.)'": "rs",
    r'"(?:[^"\\]|\\.?)*+(?:"|\Z)': "bash php rb rs sh sql zsh",
    r"'(?:[^'\\]|\\.?)*+(?:'|\Z)": "bash php rb sh sql zsh",
    r"""\"(?<!\\")(?:[^"\\\n]|\\.)*+"|'(?<!\\')(?:[^'\\\n]|\\.)*+'""": _WITH_STRINGS_ON_ONE_LINE,
}
IMPORT_LINE = re.compile(rb"""[ \t]*+(?:import\b|from \S+ import|use |using |#include|require\b|[^\n]*\bfrom ["'])""")
DEFINED_NAME = re.compile(
    rb"^(?:[ \t]*(?:[a-z()]+ )*?(?:class|def|enum|fn|fun|func|function|interface|struct|trait|type) (?:\([^)\n]*\) )?"
    rb"|(?:(?:export|pub) )?(?:const|let|static|var) |(?=\w+ = ))(\w+)",
    re.MULTILINE,
)
DEFINITION_START = re.compile(
    rb"\s*(?:@|#\[|(?:async|class|def|enum|export|fn|fun|func|function|impl|interface|internal|module|override|private"
    rb"|protected|pub|public|static|struct|sub|type|void)\b)|[\w*][\w* :<>]*\([^;=]*$"
)

QUALIFIER = re.compile(r"\w+(?:\.|::)")
BRANCH = re.compile(rb"\b(?:case|catch|elif|elsif|except|for|foreach|guard|if|rescue|unless|when|while)\b|&&|\|\|")
GIVING_A_RESULT = frozenset(["return", "yield"])
TYPE_ASSERTIONS = frozenset(["Equal", "Expect", "assertType", "expectType", "expectTypeOf"])
RAISING = frozenset(["panic", "raise", "throw"])
CATCHING = frozenset(["catch", "except", "recover", "rescue", "suppress"])

# The line that starts a test, in languages that keep tests in their source files.
INLINE_TESTS = {"rs": re.compile(rb"\s*#\[(?:\w+::)*test\b")}

# Documentation that a decorator or a macro can read, as for a command's help.
READABLE_DOCUMENTATION = {"py": re.compile(r'"{3}.*?"{3}|\'{3}.*?\'{3}', re.DOTALL), "rs": re.compile(r"///.*")}
PLAIN_DERIVES = frozenset("Clone Copy Debug Default Deserialize Eq Hash Ord PartialEq PartialOrd Serialize".split())
