"""What the name of a source set says of its code: whether it is for tests, and for which of Kotlin's platforms."""

import re
from enum import Enum, auto


class Platform(Enum):
    JVM = auto()
    ANDROID = auto()
    WEB = auto()
    NATIVE = auto()


_SYSTEMS = "androidNative|ios|linux|macos|mingw|tvos|watchos"
_PROCESSOR = "(?:Device|Simulator)?(?:Arm|X)[0-9]+"
# The usual names of targets and of their groups.
_TARGETS = {
    Platform.JVM: re.compile("jvm"),
    Platform.ANDROID: re.compile("android(?:Device|Host|Instrumented|Unit)?"),
    Platform.WEB: re.compile("js|wasm|wasmJs|wasmWasi|web"),
    Platform.NATIVE: re.compile(f"apple|native|(?:{_SYSTEMS})(?:{_PROCESSOR})?"),
}


def source_set_in(path: str) -> str | None:
    """By the usual layout, for a path from its project's folder."""
    match = re.match(r"src/(\w[\w-]*)/", path)
    return match and re.sub(r"-(\w)", lambda letter: letter[1].upper(), match[1])


def is_main(source_set: str) -> bool:
    return source_set == "main" or source_set.endswith("Main")


def is_for_tests(source_set: str) -> bool:
    is_named_so = re.search(r"(?:^t|T)ests?(?![a-z])", source_set) is not None
    return is_named_so and "Fixtures" not in source_set and not is_main(source_set)


def platform_of_target(target: str) -> Platform | None:
    return next((platform for platform, names in _TARGETS.items() if names.fullmatch(target)), None)


def platform_of(source_set: str) -> Platform | None:
    """None for common code, and for any name that the build has made up."""
    match = re.fullmatch(r"(\w+)(?:Main|Test)", source_set)
    return platform_of_target(match[1]) if match else None


def are_apart(user: str, used: str) -> bool:
    """Whether one source set is for a platform that has no use for the other. Android runs code for the JVM too."""
    platforms = (platform_of(user), platform_of(used))
    return None not in platforms and platforms[0] is not platforms[1] and platforms != (Platform.ANDROID, Platform.JVM)
