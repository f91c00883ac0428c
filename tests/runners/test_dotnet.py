"""What .NET's project files say, which C# files are tests, and the commands that run them."""

import pytest

from toolchains import commands, selected, sources_of


def project(items="", properties="", sdk="Microsoft.NET.Sdk", rest=""):
    groups = f"<PropertyGroup>{properties}</PropertyGroup>\n<ItemGroup>{items}</ItemGroup>"
    return f'<Project Sdk="{sdk}">\n{groups}\n{rest}</Project>\n'


def item(kind, include, more=""):
    return f'<{kind} Include="{include}" {more} />'


def refers(path):
    return item("ProjectReference", path)


def cs(header, *members, namespace="Shop.Tests"):
    body = "".join(f"    {member}\n" for member in members)
    return f"using Xunit;\n\nnamespace {namespace};\n\npublic {header}\n{{\n{body}}}\n"


XUNIT = item("PackageReference", "xunit")
WORKS = "[Fact] public void Works() { }"
PLATFORM = '{"test": {"runner": "Microsoft.Testing.Platform"}}'


def lines_for(sources, path, *cases):
    return [" ".join(argv) for _, argv in commands(sources, path, *cases)]


def cases_in(sources, path):
    definitions = sources.tree.facts(path).definitions.values()
    return {"::".join(one.names) for one in definitions if sources.build(path).is_case(path, one)}


REFERENCES = {
    "Directory.Build.props": "<Project><PropertyGroup><Src>$(MSBuildThisFileDirectory)src\\</Src></PropertyGroup>"
    f"<ItemGroup>{item('Using', 'Everywhere')}</ItemGroup></Project>",
    "test/Directory.Build.props": "<Project><Import Project=\"$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', "
    "'$(MSBuildThisFileDirectory)../'))\" /></Project>",
    "src/Core/Core.csproj": project(),
    "src/Bank/Bank.csproj": project("", "<ImplicitUsings>enable</ImplicitUsings>", "Microsoft.NET.Sdk.Web"),
    "src/Rules/Rules.fsproj": project(refers("..\\core\\CORE.csproj")),
    "src/Shop/Shop.csproj": project(refers("../Rules/Rules.fsproj") + item("Compile", "..\\Common\\**\\*.cs")),
    "src/Parts/Parts.projitems": f"<Project><ItemGroup>{item('Compile', '$(MSBuildThisFileDirectory)A.cs')}"
    "</ItemGroup></Project>",
    "test/Plain/Plain.csproj": project(
        refers("$(Src)Shop\\Shop.csproj")
        + item("Using", "Shop.Tax", 'Static="true"')
        + '<Using Include="Shop.Cart"><Alias>Basket</Alias></Using>'
    ),
    "test/Shared/Shared.csproj": project(rest='<Import Project="..\\..\\src\\Parts\\Parts.projitems" />'),
    "test/Unknown/Unknown.csproj": project(refers("$(Elsewhere)Bank\\Bank.csproj")),
    "test/Package/Package.csproj": project(item("PackageReference", "Bank")),
    "test/Computed/Computed.csproj": project(refers("@(Others)")),
    "test/Broken/Broken.csproj": "<Project>",
}
USED = ("Core", "Bank", "Shop", "Common", "Parts")
USERS = {
    "test/Plain": "Core Shop Common",
    "test/Shared": "Parts",
    "test/Unknown": "Bank",
    "test/Package": "Bank",
    "test/Computed": " ".join(USED),
    "test/Broken": " ".join(USED),
    "src/Common": "Core Shop Common",
    "src/Core": "Core",
    "scripts": " ".join(USED),
}


@pytest.fixture(scope="module")
def build(new_repo):
    files = {f"{folder}/A.cs": cs("class A") for folder in (*USERS, *(f"src/{name}" for name in USED))}
    with sources_of(new_repo({}, REFERENCES | files)) as sources:
        yield sources.build("src/Core/A.cs")


@pytest.mark.parametrize(("user", "used"), USERS.items())
def test_a_file_can_use_what_its_projects_compile_or_refer_to(build, user, used):
    """Where that cannot be told, it can use anything."""
    assert [name for name in USED if build.can_use(f"{user}/A.cs", f"src/{name}/A.cs")] == used.split()


def test_usings_come_from_the_project_and_what_it_imports(build):
    """Each is spelt as in C#."""
    assert build.usings_of("test/Plain/A.cs") == ["Basket = Shop.Cart", "Everywhere", "static Shop.Tax"]
    assert {"System.Linq", "Microsoft.AspNetCore.Builder"} < set(build.usings_of("src/Bank/A.cs"))


def test_broken_manifests_are_named(build):
    """Sound ones are not."""
    assert [path for root in build.roots() for path in build.unreadable_manifests(root)] == [
        "test/Broken/Broken.csproj"
    ]


SUITE = {
    "src/Shop.csproj": project(),
    "src/Own.cs": "class Own\n{\n    [Test] void Probe() { }\n}\n",
    "t/Checks.csproj": project(XUNIT + '<Compile Remove="Data\\**" />' + item("Compile", "../both/Both.cs")),
    "u/More.csproj": project(XUNIT + item("Compile", "../both/Both.cs")),
    "both/Both.cs": cs("class Both", WORKS),
    "t/Cart.cs": cs("class Cart", WORKS, "public class Empty", "{", f"    {WORKS}", "}"),
    "t/Bases.cs": cs("abstract class Contract", "private class Fake { }", WORKS),
    "t/Middle.cs": cs("abstract class Middle<T> : Contract"),
    "t/Heir.cs": cs("class Heir : Middle<int>, IDisposable"),
    "t/Family.cs": cs("class Parent", WORKS) + "\npublic class Child : Parent { }\n",
    "t/Part.cs": cs("abstract partial class Part", "abstract void Make();"),
    "t/Helper.cs": cs("class Helper : Exception", "// [Fact]", "int At() => all[Test];"),
    "t/Generator.cs": cs("class Generator", 'const string Code = @"\nabstract class Made { }";', WORKS),
    "t/Data/Sample.cs": cs("class Sample", WORKS),
    "t/Fixture.cs": cs("class Fixture", "[Test] public void Works() { }").replace(
        "public c", "[TestFixture(1)]\npublic c"
    ),
    "t/Generic.cs": cs("class Generic<T>", "[Test] public void Works() { }"),
    "t/Renamed.cs": cs("class Renamed", WORKS).replace("public c", '[TestFixtureSource("All")]\npublic c'),
    "t/Two.cs": f"namespace A\n{{\n  class Two\n  {{\n    {WORKS}\n  }}\n}}\nnamespace B {{ }}\n",
    "t/Start.cs": cs("class Start", "[ModuleInitializer] public static void Run() { }"),
    "old/Old.csproj": f"<Project><ItemGroup>{item('Compile', 'Old.cs')}</ItemGroup></Project>",
    "old/Old.cs": cs("class Old", WORKS),
    "loose/Loose.cs": cs("class Loose", WORKS),
}


@pytest.fixture(scope="module")
def suite(new_repo):
    with sources_of(new_repo({}, SUITE)) as sources:
        yield sources


def test_a_test_file_has_a_class_that_a_runner_can_make(suite):
    """Inherited tests count. Abstract bases, helpers and files that are not compiled do not."""
    in_project = [f"t/{name}.cs" for name in "Cart Family Fixture Generator Generic Heir Renamed Two".split()]
    assert sorted(suite.tests) == ["both/Both.cs", "loose/Loose.cs", "old/Old.cs", *in_project]


@pytest.mark.parametrize(
    ("chosen", "names"),
    [
        (["t/Cart.cs"], "Shop.Tests.Cart"),
        (["t/Cart.cs", "Cart::Works", "Cart::Empty::Works"], "Shop.Tests.Cart.Works Shop.Tests.Cart+Empty.Works"),
        (["t/Cart.cs", "Cart::Empty"], "Shop.Tests.Cart+Empty"),
        (["t/Heir.cs"], "Shop.Tests.Heir"),
        (["t/Family.cs"], "Shop.Tests.Parent Shop.Tests.Child"),
        (["t/Generic.cs"], "Shop.Tests.Generic"),
        (["t/Two.cs"], "Two"),
        (["t/Renamed.cs"], ""),
    ],
)
def test_the_filter_holds_part_of_each_full_name(suite, chosen, names):
    """There is none where the names cannot be told."""
    expression = "|".join(f"FullyQualifiedName~{name}" for name in names.split())
    assert lines_for(suite, *chosen) == [f"dotnet test Checks.csproj --filter {expression}".removesuffix(" --filter ")]


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("Cart", "Cart Cart::Works Cart::Empty Cart::Empty::Works"),
        ("Fixture", "Fixture"),
        ("Generic", "Generic"),
        ("Family", ""),
    ],
)
def test_a_case_is_what_the_runner_knows_by_its_name(suite, name, cases):
    """A fixture's arguments, type arguments and heirs all change the names of its tests."""
    assert cases_in(suite, f"t/{name}.cs") == set(cases.split())


def test_a_file_runs_in_each_project_that_dotnet_can_test(suite):
    """A project of the old style would pass without running anything."""
    assert [runner.folder for runner, _ in commands(suite, "both/Both.cs")] == ["t/", "u/"]
    assert lines_for(suite, "old/Old.cs") == lines_for(suite, "loose/Loose.cs") == []


def test_what_sets_up_an_assembly_is_loaded_for_its_tests(suite):
    """No test names it."""
    assert suite.tests_built_by("t/Start.cs") == sorted(path for path in suite.tests if path.startswith(("t/", "b")))


FILTER = "--filter FullyQualifiedName~Shop.Tests.A"
XUNIT_3 = project(item("PackageReference", "xunit.v3"))
SETTINGS = [
    (XUNIT_3, "{}", WORKS, f"A.csproj {FILTER}"),
    (XUNIT_3, PLATFORM, WORKS, "--project A.csproj --filter-method *Shop.Tests.A*"),
    (XUNIT_3, PLATFORM, '[Fact(Skip = "slow")] public void Works() { }', "--project A.csproj"),
    (project(sdk="MSTest.Sdk/3.8.3"), PLATFORM, WORKS, f"--project A.csproj {FILTER}"),
    (project(sdk="MSTest.Sdk/3.8.3"), "{}", WORKS, "A.csproj"),
    (project(item("PackageReference", "TUnit")), PLATFORM, WORKS, "--project A.csproj"),
    (
        project(XUNIT, "<TestingPlatformDotnetTestSupport>True</TestingPlatformDotnetTestSupport>"),
        "",
        WORKS,
        "A.csproj",
    ),
    (project(XUNIT, "<VSTestTestCaseFilter>Kind!=Slow</VSTestTestCaseFilter>"), "{}", WORKS, "A.csproj"),
    (
        project(XUNIT, "<CollectCoverage>true</CollectCoverage>"),
        "",
        WORKS,
        f"A.csproj {FILTER} -p:CollectCoverage=false",
    ),
    (f'<?xml version="1.0" encoding="utf-16"?>\r\n{project(XUNIT)}'.encode("utf-16"), "", WORKS, f"A.csproj {FILTER}"),
    ("<Project", "{", WORKS, "A.csproj"),
]


def test_the_command_fits_the_platform_and_the_framework(new_repo):
    """In doubt it runs the whole project."""
    files = {}
    for number, (manifest, settings, member, _) in enumerate(SETTINGS):
        files[f"{number}/A.csproj"], files[f"{number}/global.json"] = manifest, settings
        files[f"{number}/A.cs"] = cs("class A", member)
    with sources_of(new_repo({}, files)) as sources:
        got = [lines_for(sources, f"{number}/A.cs") for number in range(len(SETTINGS))]
    assert got == [[f"dotnet test {arguments}"] for *_, arguments in SETTINGS]


def test_a_project_file_is_not_taken_for_an_option(new_repo):
    """Its name may start with a dash."""
    with sources_of(new_repo({}, {"-v.csproj": project(XUNIT), "A.cs": cs("class A", WORKS)})) as sources:
        assert lines_for(sources, "A.cs") == [f"dotnet test ./-v.csproj {FILTER}"]


@pytest.mark.parametrize(
    ("changed", "expected"),
    [("core/Core.csproj", "a"), ("bank/Bank.targets", "b"), ("b/xunit.runner.json", "b"), ("Shop.props", "a b")],
)
def test_a_build_file_selects_the_tests_that_need_it(new_repo, changed, expected):
    """However indirectly they do."""
    files = {
        "core/Core.csproj": project(),
        "shop/Shop.csproj": project(refers("../core/Core.csproj")),
        "bank/Bank.csproj": project(),
        "bank/Bank.targets": "<Project />",
        "a/A.csproj": project(XUNIT + refers("../shop/Shop.csproj")),
        "b/B.csproj": project(XUNIT, rest='<Import Project="../bank/Bank.targets" />'),
        "a/A.cs": cs("class A", WORKS),
        "b/A.cs": cs("class A", WORKS),
    }
    repo = new_repo(files, {changed: project(properties="<Nullable>enable</Nullable>")})
    assert selected(repo) == [f"{folder}/A.cs" for folder in expected.split()]


def test_a_part_that_only_sets_up_runs_the_tests_of_its_class(new_repo):
    """No test names a constructor."""
    part = cs("partial class A", "public A() { Start(1); }")
    files = {"A.csproj": project(XUNIT), "A.cs": part, "A.Tests.cs": cs("partial class A", WORKS)}
    repo = new_repo(files, {"A.cs": part.replace("1", "2")})
    assert "A.cs" in selected(repo)
    with sources_of(repo) as sources:
        assert lines_for(sources, "A.cs") == [f"dotnet test A.csproj {FILTER}"]
