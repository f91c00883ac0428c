"""Which tests in a language that we cannot read may be about which code, going by their extensions."""

SCHEMA_EXTENSIONS = frozenset(["proto", "sql", "thrift"])  # in a folder of tests, such a file is usually their data
_KINDRED = (
    "ada adb",
    "asm c cc cpp cu cxx h hh hpp m mm",
    "bash sh zsh",
    "clj cljs",
    "fs vb",
    "erl ex exs",
    "groovy kts sc scala",
    "pl pm",
)

# A project with one of these manifests has tests in such files, and they may read its templates, settings and data.
TESTS_BY_MANIFEST = {
    ("CMakeLists.txt", "meson.build"): ("c", "cc", "cpp", "cxx"),
    ("Directory.Build.props", "global.json"): ("fs", "vb"),
    ("build.gradle", "build.gradle.kts", "build.sbt", "pom.xml"): ("groovy", "scala"),
    ("deps.edn", "project.clj"): ("clj",),
    ("mix.exs", "rebar.config"): ("erl", "exs"),
    ("pubspec.yaml",): ("dart",),
}


def kindred(ending: str) -> list[str]:
    """The extensions that its tests may have."""
    return next((group.split() for group in _KINDRED if ending in group.split()), [ending])
