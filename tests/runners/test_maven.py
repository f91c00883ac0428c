"""Maven's commands run what they name, and only what the project itself would."""

import pytest

from jvm_support import QUICK_START, classes, commands_in, java, lines_of, printing, sources_of, what_runs

LENIENT = "-Dsurefire.failIfNoSpecifiedTests=false"
ONLY_ITS = f"-Dtest=NoUnitTests {LENIENT}"
BOUND = (
    "<executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions>"
)


def tag(path, *contents):
    """`tag("a/b", 1, 2)` is one `a` that holds two `b`."""
    *outer, name = path.split("/")
    inner = "".join(f"<{name}>{content}</{name}>" for content in contents)
    return tag("/".join(outer), inner) if outer else inner


def pom(name, *parts, parent=None):
    head = f"<modelVersion>4.0.0</modelVersion><groupId>g</groupId>{tag('artifactId', name)}<version>1</version>"
    if parent:
        head += tag("parent", f"<groupId>g</groupId>{tag('artifactId', parent)}<version>1</version>")
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{head}{"".join(parts)}</project>'


def plugin(name, *settings, rest="", version="3.5.3"):
    start = tag("artifactId", f"maven-{name}-plugin") + tag("version", version)
    return start + tag("configuration", "".join(settings)) + rest


def build(*plugins):
    return tag("build/plugins/plugin", *plugins)


def surefire(*settings, **options):
    return build(plugin("surefire", *settings, **options))


def needing(*artifacts):
    pattern = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    return tag("dependencies/dependency", *(pattern.format(*artifact.split(":")) for artifact in artifacts))


def profile(name, *parts):
    return tag("profiles/profile", tag("id", name) + "".join(parts))


def modules(*names):
    return "<packaging>pom</packaging>" + tag("modules/module", *names)


NO_A = tag("excludes/exclude", "**/A*")
SECOND_EXECUTION = "<id>more</id>{}<goals><goal>test</goal></goals><configuration>{}</configuration>"
ONLY_SPECS = tag("includes/include", "**/*Spec.java")
SETTINGS = {
    "defaults": ("", ["mvn test -Dtest=ATest,BTests,TestC"]),
    "includes": (surefire(ONLY_SPECS), ["mvn test -Dtest=DSpec"]),
    "excludes": (surefire(tag("excludes/exclude", "x.ATest, **/Test*.*")), ["mvn test -Dtest=BTests"]),
    "a regex": (surefire(tag("includes/include", r"%regex[.*/[AD]\w+\.class]")), ["mvn test -Dtest=ATest,DSpec"]),
    "a folder": (surefire(tag("excludes/exclude", "**/x/**")), []),
    "a file of patterns": (surefire(tag("excludesFile", "left-out.txt")), ["mvn test -Dtest=ATest,TestC"]),
    "a property": (
        tag("properties/out", "**/A*") + surefire(tag("excludes/exclude", "${out}", "${unset}")),
        ["mvn test -Dtest=BTests,TestC"],
    ),
    "skipped": (surefire(tag("skipTests", "true")), []),
    "a TestNG suite": (surefire(tag("suiteXmlFiles/suiteXmlFile", "testng.xml")), ["mvn test"]),
    "a pattern that cannot be read": (surefire(tag("includes/include", "${elsewhere}")), ["mvn test"]),
    "two executions": (
        surefire(rest=tag("executions/execution", SECOND_EXECUTION.format("", ONLY_SPECS))),
        ["mvn test"],
    ),
    "a later execution": (
        surefire(rest=tag("executions/execution", SECOND_EXECUTION.format(tag("phase", "verify"), ONLY_SPECS))),
        ["mvn test -Dtest=ATest,BTests,TestC", "integration-test: mvn verify"],
    ),
    "Failsafe": (
        build(plugin("failsafe", rest=BOUND)),
        ["mvn test -Dtest=ATest,BTests,TestC", f"failsafe: mvn verify -Dit.test=EIT {ONLY_ITS}"],
    ),
    "Failsafe only managed": (
        tag("build/pluginManagement/plugins/plugin", plugin("failsafe", rest=BOUND)),
        ["mvn test -Dtest=ATest,BTests,TestC"],
    ),
    "Failsafe in a profile": (
        profile("it", build(plugin("failsafe", rest=BOUND))),
        ["mvn test -Dtest=ATest,BTests,TestC", f"it: mvn -Pit verify -Dit.test=EIT {ONLY_ITS}"],
    ),
    "an active profile": (
        profile("quick", tag("activation/property/name", "!slow"), surefire(NO_A)),
        ["mvn test -Dtest=BTests,TestC"],
    ),
    "a profile for some machines": (profile("new", tag("activation/jdk", "[21,)"), surefire(NO_A)), ["mvn test"]),
    "a least coverage": (
        build(tag("artifactId", "jacoco-maven-plugin") + tag("executions/execution/goals/goal", "check")),
        ["mvn test -Dtest=ATest,BTests,TestC -Djacoco.haltOnFailure=false"],
    ),
    "no run without tests": (
        build(plugin("surefire", tag("failIfNoTests", "true")), plugin("failsafe", rest=BOUND)),
        ["mvn test -Dtest=ATest,BTests,TestC", "failsafe: mvn verify"],
    ),
    "a broken POM": ("<unclosed>", ["mvn test -Dtest=ATest,BTests,TestC"]),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_the_plugins_settings_decide_what_is_named(new_repo, name):
    settings, wanted = SETTINGS[name]
    files = classes("ATest", "BTests", "TestC", "DSpec", "EIT") | {"left-out.txt": "# slow\r\n**/B*\r\n"}
    assert lines_of(commands_in(new_repo(files | {"pom.xml": "\ufeff" + pom("p", settings)}))) == wanted


IN_APP = classes("ATest", "BTest", "CTest", folder="app/src/test/java")
MANAGED = tag("build/pluginManagement/plugins/plugin", plugin("surefire", NO_A))
NO_B = "<excludes{}><exclude>**/B*</exclude></excludes>"
ADDS_APP = tag("goals/goal", "add-test-source") + tag("configuration/sources/source", "app/src/test/java")
LAYOUTS = {
    "inherited": (
        {"pom.xml": pom("p", modules("app"), MANAGED), "app/pom.xml": pom("app", parent="p"), "mvnw": ""},
        "./mvnw -pl ./app test -Dtest=BTest,CTest",
    ),
    "replaced": (
        {
            "pom.xml": pom("p", modules("app"), MANAGED),
            "app/pom.xml": pom("app", surefire(NO_B.format("")), parent="p"),
        },
        "mvn -pl ./app test -Dtest=ATest,CTest",
    ),
    "appended": (
        {
            "pom.xml": pom("p", modules("app"), MANAGED),
            "app/pom.xml": pom("app", surefire(NO_B.format(' combine.children="append"')), parent="p"),
        },
        "mvn -pl ./app test -Dtest=CTest",
    ),
    "with a namesake in a module that it needs": (
        {
            "pom.xml": pom("p", modules("lib", "app/pom.xml")),
            "app/pom.xml": pom("app", needing("g:lib:1")),
            "lib/pom.xml": pom("lib"),
            "lib/src/main/java/y/ATest.java": java("ATest", package="y"),
        },
        f"mvn -pl ./app -am test -Dtest=x.ATest,BTest,CTest {LENIENT}",
    ),
    "outside the reactor": (
        {"pom.xml": pom("p"), "app/pom.xml": pom("app"), "mvnw": ""},
        "app: ../mvnw test -Dtest=ATest,BTest,CTest",
    ),
    "in a profile": (
        {"pom.xml": pom("p", profile("all", tag("modules/module", "app"))), "app/pom.xml": pom("app")},
        "all: mvn -pl ./app -Pall test -Dtest=ATest,BTest,CTest",
    ),
    "with tests that a profile adds": (
        {"pom.xml": pom("p", profile("more", build(tag("executions/execution", ADDS_APP))))},
        "more: mvn -Pmore test -Dtest=ATest,BTest,CTest",
    ),
    "beside its aggregator": (
        {"all/pom.xml": pom("p", modules("../app")), "app/pom.xml": pom("app")},
        "all: mvn -pl ./../app test -Dtest=ATest,BTest,CTest",
    ),
    "with its tests elsewhere": (
        {"m/pom.xml": pom("m", tag("build/testSourceDirectory", "${basedir}/../app/src/test/java")), "pom.xml": ""},
        "m: mvn test -Dtest=ATest,BTest,CTest",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_module_is_run_within_its_build(new_repo, name):
    poms, wanted = LAYOUTS[name]
    assert lines_of(commands_in(new_repo(poms | IN_APP))) == [wanted]


def test_tagged_tests_are_run_by_the_profile_that_takes_them(new_repo):
    settings = tag("properties/out", "slow") + surefire(tag("excludedGroups", "${out}"))
    files = classes("ATest") | {"pom.xml": pom("p", settings, profile("all", tag("properties/out", "")))}
    files["src/test/java/x/BTest.java"] = java("BTest", '@Test void a() {} @Tag("slow") @Test void b() {}')
    wanted = ["mvn test -Dtest=ATest,BTest", "all: mvn -Pall test -Dtest=BTest"]
    assert lines_of(commands_in(new_repo(files))) == wanted


def test_only_concrete_classes_with_tests_are_tests(new_repo):
    tests = {
        "AbstractFactoryTest": java("AbstractFactoryTest", head="/** This class extends nothing. */\nclass {}"),
        "HeirTest": java("HeirTest", "", head="class {}<T extends Map<T, T>>\n    extends Middle<T>"),
        "SignerTest": java("SignerTest", "", head="class {} implements Runnable, Contract"),
        "OldTest": java("OldTest", "public void testA() {}", head="public class {} extends junit.framework.TestCase"),
        "OwnAnnotationTest": java("OwnAnnotationTest", "@Scenario void a() {}"),
        "resources/CartTest": java("CartTest", package="x.resources"),
    }
    others = {
        "BaseTest": java("BaseTest", head="public abstract class {}"),
        "Middle": java("Middle", "", head="abstract class {}<T> extends BaseTest"),
        "Contract": java("Contract", "@Test default void a() {}", head="interface {}"),
        "Scenario": java("Scenario", "", head="@TestTemplate\npublic @interface {}"),
        "TestServlet": java("TestServlet", "@BeforeTest void a() {}", head="class {} extends HttpServlet"),
    }
    files = {f"src/test/java/x/{name}.java": text for name, text in (tests | others).items()}
    files |= {"pom.xml": pom("p"), "src/it/sample/pom.xml": pom("sample")}
    with sources_of(new_repo(files | classes("SampleTest", folder="src/it/sample/src/test/java"))) as sources:
        assert sources.tests == {f"src/test/java/x/{name}.java" for name in tests}


@pytest.mark.parametrize(
    ("head", "body", "wanted"),
    [
        ("class {}", "@BeforeEach void up() {} @ParameterizedTest void a(int i) {}", ["", ".a"]),
        (
            "class {}",
            "@Nested class In { @Test void a() {} } static class No { @Test void b() {} }",
            ["", ".In", ".In.a"],
        ),
        ("@RunWith(Parameterized.class) class {}", "@Test public void a() {}", ["", ".a"]),
        ("@RunWith(JUnitParamsRunner.class) class {}", "@Test public void a() {}", [""]),
        ("class {}", '@Test void a() {} @Test(dependsOnMethods = "a") void b() {}', [""]),
        ("class Helper {{}}\nclass {}", "@Test void a() {}", ["", ".a"]),
    ],
)
def test_a_case_is_what_can_run_alone(new_repo, head, body, wanted):
    path = "src/test/java/x/ATest.java"
    with sources_of(new_repo({"pom.xml": pom("p"), path: java("ATest", body, head=head)})) as sources:
        definitions = sources.tree.facts(path).definitions.values()
        cases = [".".join(one.names) for one in definitions if sources.build(path).is_case(path, one)]
    assert sorted(cases) == [f"ATest{ending}" for ending in wanted]


@pytest.mark.parametrize(
    ("version", "cases", "wanted"),
    [
        ("3.5.3", {"ATest": ["a", "b"], "BTest": None}, "ATest#a+b,BTest"),
        ("3.5.3", {"ATest": ["a"], "NestingTest": None}, "ATest,NestingTest"),
        ("3.5.3", {"NestingTest": ["In"]}, "NestingTest$In"),
        ("2.12.4", {"ATest": ["a"]}, "ATest"),
    ],
)
def test_methods_are_named_where_that_loses_no_test(new_repo, version, cases, wanted):
    files = classes("ATest", "BTest") | {"pom.xml": pom("p", surefire(version=version))}
    files["src/test/java/x/NestingTest.java"] = java("NestingTest", "@Nested class In { @Test void c() {} }")
    assert lines_of(commands_in(new_repo(files), cases)) == [f"mvn test -Dtest={wanted}"]


def test_a_module_needs_its_dependencies_and_its_parents(new_repo):
    managed = tag("dependencyManagement", needing("g:app:1", "g:lib:1", "g:other:1"))
    files = IN_APP | {"pom.xml": pom("p", modules("app", "lib", "other"), managed)}
    files["app/pom.xml"] = pom("app", needing("g:lib:1"), "<!-- other -->", tag("description", "other"), parent="p")
    files |= {f"{name}/pom.xml": pom(name, parent="p") for name in ("lib", "other")}
    with sources_of(new_repo(files)) as sources:
        (maven,) = sources.builds
        assert [maven.project(root).depends_on for root in ("", "app/", "lib/")] == [set(), {"", "lib/"}, {""}]


JUPITER = "import org.junit.jupiter.api.*;\nimport org.junit.jupiter.params.*;\nclass {}"
REACTOR = {
    "pom.xml": pom(
        "p",
        modules("lib", "app"),
        "<properties><maven.compiler.source>8</maven.compiler.source>",
        "<maven.compiler.target>8</maven.compiler.target></properties>",
        build(
            plugin("resources", version="3.3.1"),
            plugin("compiler", version="3.13.0"),
            plugin("jar", version="3.4.2"),
            plugin("surefire", tag("excludes/exclude", "**/Broken*", "**/*$*")),
            plugin("failsafe", rest=BOUND),
        ),
    ),
    "lib/pom.xml": pom("lib", needing("junit:junit:4.13.2"), parent="p"),
    "lib/src/test/java/x/OldTest.java": java(
        "OldTest",
        "@Parameterized.Parameters public static Object[] all() { return new Object[] {1, 2}; }\n"
        f"@Parameterized.Parameter public int i;\n{printing('old')}{printing('other')}",
        head="import org.junit.*;\nimport org.junit.runner.*;\nimport org.junit.runners.*;\n"
        "@RunWith(Parameterized.class)\npublic class {}",
    ),
    "app/pom.xml": pom("app", needing("g:lib:1", "org.junit.jupiter:junit-jupiter:5.11.4"), parent="p"),
    "app/src/test/java/x/ATest.java": java(
        "ATest",
        printing("unchosen")
        + printing("each", "@ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})", "int i")
        + f"@Nested class In {{ {printing('nested')} }}",
        head=JUPITER,
    ),
    "app/src/test/java/x/Base.java": java(
        "Base", printing("inherited"), head=JUPITER.replace("class", "abstract class")
    ),
    "app/src/test/java/x/HeirTest.java": java("HeirTest", "", head="class {} extends Base"),
    "app/src/test/java/x/BrokenTest.java": java("BrokenTest", printing("broken"), head=JUPITER),
    "app/src/test/java/x/CartIT.java": java("CartIT", printing("integrated") + printing("unchosen"), head=JUPITER),
}


@pytest.mark.tools
def test_maven_runs_just_the_chosen_tests(new_repo):
    repo = new_repo(REACTOR)
    cases = {"ATest": ["each", "In::nested"], "HeirTest": None, "BrokenTest": None, "CartIT": ["integrated"]}
    commands = commands_in(repo, cases | {"OldTest": ["old"]})
    ran = [what_runs(repo, command, MAVEN_OPTS=QUICK_START) for command in commands]
    assert ran == [["each", "each", "inherited", "nested"], ["integrated"], ["old", "old"]]
