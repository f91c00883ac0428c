"""What Package.swift says, which Swift files are tests, and the commands that run them."""

import re

import pytest

from toolchains import commands, selected, sources_of


def manifest(targets, before="", after="", packages=""):
    package = f'let package = Package(name: "Shop", dependencies: [{packages}], targets: [\n{targets}\n])'
    return f"// swift-tools-version:5.9\nimport PackageDescription\n{before}\n{package}\n{after}\n"


def xctest(name, body="func testWorks() {}", base="XCTestCase"):
    return f"import XCTest\n\nclass {name}: {base} {{\n    {body}\n}}\n"


TARGETS = """
    .target(name: "Core", exclude: ["Drafts"]), // .target(name: "Gone"),
    .target(name: "my-lib", dependencies: [.target(name: "Core", condition: .when(platforms: [.linux]))]),
    /* .target(name: "Gone", /* nested */ path: "Sources"), */
    .executableTarget(name: tool, dependencies: common + [.product(name: "Log", package: "log")], path: "./Tools/x/"),
    .target(name: "Left", dependencies: [.byName(name: "my-lib")], path: "Both", sources: ["Left.swift"]),
    .target(name: "Right", path: "Both", exclude: ["Left.swift"]),
    .target(name: "Open", dependencies: computed()),
"""
PACKAGE = {
    "Package.swift": manifest(
        TARGETS,
        before='let tool = "Tool"\nlet common: [Target.Dependency] = [\n"Right",\n]\n  + ["Core"]',
        after='#if os(macOS)\npackage.targets.append(.target(name: "Late"))\n#endif',
        packages='.package(url: "https://example.invalid/log", from: "1.0.0"), .package(path: "Local/Near")',
    ),
    "Package@swift-5.5.swift": manifest('.target(name: "Late", dependencies: ["Core"])'),
    "Local/Near/Package.swift": manifest('.target(name: "Near")').replace("\n", "\r\n").encode("utf-16"),
    "Local/Far/Package.swift": manifest('.target(name: "Far")'),
    "Local/Broken/Package.swift": manifest('.target(name: "Broken"'),
}
MODULES = {
    "Sources/Core/Package.swift": "Core",
    "Sources/my-lib/A.swift": "my_lib",
    "Tools/x/A.swift": "Tool",
    "Both/Left.swift": "Left",
    "Both/Right.swift": "Right",
    "Sources/Open/A.swift": "Open",
    "Sources/Late/A.swift": "Late",
    "Local/Near/Sources/A.swift": "Near",
    "Local/Far/src/Far/A.swift": "Far",
}
OUTSIDE = ("Sources/Core/Drafts/A.swift", "Sources/Gone/A.swift")


@pytest.fixture(scope="module")
def build(new_repo):
    files = dict.fromkeys([*MODULES, *OUTSIDE], "struct A {}\n") | {"Sources/Late/B.swift": "import Right\n"}
    with sources_of(new_repo({}, PACKAGE | files)) as sources:
        yield sources.build("Both/Left.swift")


def test_a_file_is_in_the_module_of_its_target(build):
    """A manifest is in none, but a source file may have its name."""
    expected = MODULES | dict.fromkeys([*OUTSIDE, *PACKAGE], "")
    assert {path: build.module_of(path) for path in expected} == expected
    assert list(filter(build.is_build_file, expected)) == list(PACKAGE)


@pytest.mark.parametrize(
    ("user", "used"),
    [
        ("Sources/Core/Package.swift", "Core Near"),
        ("Both/Left.swift", "Core my_lib Left Near"),
        ("Tools/x/A.swift", "Core Tool Right Near"),
        ("Sources/Late/A.swift", "Core Late Near"),
        ("Sources/Late/B.swift", "Core Right Late Near"),
        ("Sources/Open/A.swift", "Core my_lib Tool Left Right Open Late Near"),
        ("Local/Far/src/Far/A.swift", "Far"),
        ("Sources/Gone/A.swift", " ".join(MODULES.values())),
    ],
)
def test_a_file_can_use_what_its_target_may_depend_on(build, user, used):
    """Between packages, it is enough that one depends on the other."""
    assert [module for path, module in MODULES.items() if build.can_use(user, path)] == used.split()


def test_broken_manifests_are_named(build):
    """Sound ones are not."""
    broken = [path for root in build.roots() for path in build.unreadable_manifests(root)]
    assert broken == ["Local/Broken/Package.swift"]


def test_dependencies_that_are_added_later_may_be_any(new_repo):
    """A loop can give one to every target."""
    loop = 'for target in package.targets { target.dependencies.append("B") }'
    files = {"Package.swift": manifest('.target(name: "A"), .target(name: "B")', after=loop)}
    paths = "Sources/A/A.swift", "Sources/B/B.swift"
    with sources_of(new_repo({}, files | dict.fromkeys(paths, "struct A {}\n"))) as sources:
        assert sources.build(paths[0]).can_use(*paths)


TESTS = {
    "Cart": xctest("Cart", "func testTotal() {}\n    @MainActor func testTotalTwice() async throws {}"),
    "More": "extension Cart {\n    func testMore() {}\n}\n",
    "Bare": xctest("Bare", "override func setUp() {}"),
    "Added": "extension Bare {\n    func testAdded() {}\n}\n",
    "Base": xctest("Base"),
    "Heir": xctest("Heir", "", base="Base"),
    "Rates": "import Testing\n\n@Test(arguments: [1]) func holds(rate: Int) {}\n@Test func holdsToo() {}\n"
    "struct Outer {\n    struct Inner {\n        @Test func works() {}\n    }\n}\n",
    "Raw": "import Testing\n\n@Test func `adds up`() {}\n",
    "Renamed": xctest("Renamed").replace("class", "@objc(Other) class"),
}
HELPERS = {
    "Sources/Shop/Link.swift": "struct Link {\n    func testConnection() {}\n}\n",
    "Tests/ShopTests/Support.swift": xctest("Support", "private func testOne() {}\n    func testAll(of: Int) {}"),
    "Tests/ShopTests/Fake.swift": "// @Test\nclass Fake: Support {}\n",
    "Tests/Fixtures/App/Package.swift": manifest('.testTarget(name: "A")'),
    "Tests/Fixtures/App/Tests/A/A.swift": xctest("A"),
}
# As the two libraries spell them, by the names that the table below uses.
IDS = {
    "total": "ShopTests.Cart/testTotal",
    "twice": "ShopTests.Cart/testTotalTwice",
    "more": "ShopTests.Cart/testMore",
    "base": "ShopTests.Base/testWorks",
    "heir": "ShopTests.Heir/testWorks",
    "holds": "ShopTests.holds(rate:)/Rates.swift:3:2",
    "too": "ShopTests.holdsToo()/Rates.swift:4:2",
    "inner": "ShopTests.Outer/Inner/works()/Rates.swift:7:10",
    "added": "ShopTests.Bare/testAdded",
    "elsewhere": "OtherTests.BigCart/testTotal",
}


@pytest.fixture(scope="module")
def suite(new_repo):
    files = {f"Tests/ShopTests/{name}.swift": text for name, text in TESTS.items()}
    files["Package.swift"] = manifest('.target(name: "Shop"), .testTarget(name: "ShopTests", dependencies: ["Shop"])')
    with sources_of(new_repo({}, files | HELPERS)) as sources:
        yield sources


def test_a_test_file_has_tests_or_inherits_them(suite):
    """Helpers, product code and sample packages have none."""
    assert suite.tests == {f"Tests/ShopTests/{name}.swift" for name in TESTS}


@pytest.mark.parametrize(
    ("chosen", "run"),
    [
        ("Cart", "total twice more"),
        ("Cart Cart::testTotal", "total"),
        ("More Cart::testMore", "more"),
        ("Base Base::testWorks", "base heir"),
        ("Heir", "heir"),
        ("Bare", "added"),
        ("Rates", "holds too inner"),
        ("Rates holds", "holds"),
        ("Rates Outer::Inner", "inner"),
        ("Rates Outer::Inner::works", "inner"),
        ("Raw", "total twice more base heir holds too inner added"),
        ("Renamed", " ".join(IDS)),
    ],
)
def test_the_filter_finds_what_was_chosen(suite, chosen, run):
    """It finds more where a test's id cannot be told."""
    name, *cases = chosen.split()
    [(_, argv)] = commands(suite, f"Tests/ShopTests/{name}.swift", *cases)
    assert argv[:3] in (["swift", "test"], ["swift", "test", "--filter"])
    assert [short for short, whole in IDS.items() if re.search("".join(argv[3:]), whole)] == run.split()


def test_a_computed_target_runs_with_its_whole_package(new_repo):
    """Its module cannot be told."""
    files = {"Package.swift": manifest(".testTarget(name: name())"), "Tests/A/A.swift": xctest("A")}
    with sources_of(new_repo({}, files)) as sources:
        assert [argv for _, argv in commands(sources, "Tests/A/A.swift")] == [["swift", "test"]]


def test_an_xcode_project_has_tests_but_no_command(new_repo):
    """All of its files can use each other."""
    files = {"App.xcodeproj/project.pbxproj": "{}", "App/Cart.swift": "struct Cart {}\n", "Checks/A.swift": xctest("A")}
    with sources_of(new_repo({}, files)) as sources:
        assert sources.tests == {"Checks/A.swift"}
        assert sources.build("Checks/A.swift").can_use("Checks/A.swift", "App/Cart.swift")
        assert commands(sources, "Checks/A.swift") == []


@pytest.mark.parametrize("changed", ["Package.swift", "Package@swift-6.0.swift", "Package.resolved"])
def test_a_manifest_selects_the_tests_of_the_packages_that_need_it(new_repo, changed):
    """Its own are among them."""
    files = {}
    for name, packages in ("app", '.package(name: "Lib", path: "../lib")'), ("lib", ""), ("other", ""):
        files[f"{name}/Package.swift"] = manifest('.testTarget(name: "A")', packages=packages)
        files[f"{name}/Tests/A/A.swift"] = xctest("A")
    repo = new_repo(files, {f"lib/{changed}": manifest('.testTarget(name: "A", exclude: ["B"])')})
    assert selected(repo) == ["app/Tests/A/A.swift", "lib/Tests/A/A.swift"]
