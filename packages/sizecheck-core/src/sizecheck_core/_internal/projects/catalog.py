"""The names of manifests, lockfiles and configuration, for any build system. Patterns are in lower case."""

import re

CONFIGURATION_EXTENSIONS = frozenset(
    """bazel bicep bzl cfg cmake conf csproj dockerfile env fsproj gradle hcl ini json json5 jsonc mk nix plist
    properties props sln targets tf tfvars toml xml yaml yml""".split()
)
CONFIGURATION_NAMES = re.compile(
    r"(?:dockerfile|containerfile|\.env)(?:\..*)?|\.[\w-]*(?:rc|ignore|config|version)|\.git\w+|\.mailmap|\.tool-versions"
    r"|(?:gnu)?makefile(?:\.am|\.in)?|(?:just|proc|jenkins|vagrant|brew)file|codeowners|cmakelists\.txt|manifest\.in"
    r"|meson\.build|runtime\.txt|robots\.txt|py\.typed"
)
MANIFESTS = re.compile(
    r"(?:.*/)?(?:pyproject\.toml|setup\.(?:py|cfg)|pipfile|environment\.ya?ml|package\.json|pnpm-workspace\.yaml"
    r"|deno\.jsonc?|go\.(?:mod|work)|cargo\.toml|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|libs\.versions\.toml"
    r"|build\.sbt|gemfile|podfile|cartfile|composer\.json|mix\.exs|pubspec\.yaml|package\.swift|flake\.nix|chart\.yaml"
    r"|packages\.config|directory\.packages\.props|[^/]*\.(?:gemspec|csproj|fsproj|cabal)|conanfile\.(?:txt|py)"
    r"|(?:[^/]*[-_.])?(?:requirements|constraints)(?:[-_.][^/]*)?\.(?:txt|in)|requirements/[^/]*\.(?:txt|in))",
    re.DOTALL,
)
LOCKFILES = re.compile(
    r".*\.lock(?:b|file|\.hcl|\.json)?|package-lock\.json|(?:npm-)?shrinkwrap\.(?:json|yaml)|pnpm-lock\.yaml"
    r"|go(?:\.work)?\.sum|(?:package|cartfile)\.resolved|conda-lock\.ya?ml|pylock(?:\..+)?\.toml|cabal\.project\.freeze"
    r"|gems\.locked"
)

# What build tools and editors write, as whole paths.
TOOL_OUTPUT = re.compile(
    r"(?:.*/)?(?:gradlew(?:\.bat)?|mvnw(?:\.cmd)?|\.mvn/wrapper/[^/]*\.(?:jar|java)|gradle/wrapper/[^/]*\.jar"
    r"|\.pnp\.[^/]*|\.sqlx/query-[^/]*\.json|config\.(?:guess|sub)|aclocal\.m4|ltmain\.sh"
    r"|[^/]*\.(?:nib|xcuserstate|xcworkspacedata)|(?:__generated__|__snapshots__|__pycache__|htmlcov|\.gradle|\.idea)/.*)",
    re.DOTALL,
)
# Other people's code, at any depth. Only CocoaPods' folder has a capital; `pods` is about Kubernetes.
VENDORED_TREES = re.compile(
    r"(?:^|/)(?:Pods|(?i:_vendor|(?:third|3rd)[-_]?party|node_modules|bower_components|jspm_packages|site-packages"
    r"|carthage/(?:build|checkouts)|godeps|flow-typed/npm"
    r"|\.yarn/(?:cache|plugins|releases|sdks|unplugged|versions)))/"
)

# Of the build systems that we understand. A file that is no source belongs to the nearest folder with one of these.
PROJECT_MANIFESTS = (
    *("pyproject.toml", "setup.py", "setup.cfg", "package.json", "go.mod", "Cargo.toml"),
    *("pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "Package.swift"),
)
SOURCE_FOLDER_OF_TESTS = {"__tests__/": "", "src/test/": "src/main/"}  # as parts of a path
OTHER_PROGRAM_NAMES = {"python": ("python3",)}  # to try when a test command's own is not on PATH
