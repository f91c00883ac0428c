"""Kotlin's tests are found in files of any name, and run by the tasks that its plug-ins make."""

import pytest

from jvm_support import GRADLE_IN_ONE_PROCESS, commands_in, java, lines_of, sources_of, what_runs

TEST = "@Test fun a() {}"
TESTS = "src/test/kotlin/"


def kotlin(code, package="x"):
    return f"package {package}\n\n{code}\n"


FILES = {
    "several classes": (f"class A {{ {TEST} }}\nclass Helper\ninternal class B {{ {TEST} }}", "x.A x.B"),
    "a header of many lines": (
        f"class A<T : Map<T, T>>\n  @Inject constructor(val f: () -> Unit = {{}}) {{ {TEST} }}",
        "x.A",
    ),
    "nested": (f"abstract class A {{\n  class B {{ {TEST} }}\n  inner class C {{ {TEST} }}\n}}", "x.A$B"),
    "in backticks": (f"class `a cart's` {{ {TEST} }}", "x.a*cart*s"),
    "what only looks like code": (
        f'/* /* */ class B {{ */ class A {{ val s = "class C {{ ${{f("}}")}}"; val k = D::class\n {TEST} }}',
        "x.A",
    ),
    "TestNG's on the class": ("@Test\nclass A { fun a() {} }", "x.A"),
    "a list of annotations": ('class A { @[JsName("a") Test] fun a() {} }', "x.A"),
    "JUnit 3": ("class A : TestCase() { fun testA() {} }", "x.A"),
    "a suite": ("@RunWith(Suite::class)\nclass A", "x.A"),
    "Kotest": ('import io.kotest.core.spec.style.*\nclass A : StringSpec({ "a" { } })', "x.A"),
    "Spek": ('object A : Spek({ test("a") { } })', "x.A"),
    "Burst": (f"@Burst class A(val size: Size) {{ {TEST} }}", "x.A*"),
    "an heir of Java's": ("import y.Old\nclass A : Old()", "x.A"),
    "an heir in another package": ("import y.Contract as Rules\nclass A : Runnable by thing, Rules", "x.A"),
    "an annotation of its own": ("import y.Scenario\nclass A { @Scenario fun a() {} }", "x.A"),
    "a base and its helper": (f"abstract class A {{ {TEST} }}\n\nclass FakeClock : Clock()", ""),
    "a label": ("class A { @BeforeTest fun up() = runTest { return@runTest } }", ""),
}
BASES = {
    f"{TESTS}Bases.kt": kotlin(f"interface Contract {{ {TEST} }}\n\n@TestTemplate\nannotation class Scenario", "y"),
    "src/test/java/y/Old.java": java("Old", head="public abstract class {}", package="y"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_run_by_its_test_classes(new_repo, name):
    """Whatever the file and its folder are called."""
    code, wanted = FILES[name]
    repo = new_repo(BASES | {"build.gradle.kts": "", f"{TESTS}other/Things.kt": kotlin(code)})
    assert [name for command in commands_in(repo) for name in command.argv[3::2]] == wanted.split()


def test_java_inherits_tests_from_kotlin(new_repo):
    """The base's file is not named after it."""
    heir = java("Heir", "", head="import y.Contract;\nclass {} implements Contract")
    repo = new_repo(BASES | {"build.gradle.kts": "", "src/test/java/x/Heir.java": heir})
    assert lines_of(commands_in(repo)) == ["gradle :test --tests x.Heir"]


@pytest.mark.parametrize(
    ("member", "wanted"),
    [
        ("@Test fun `adds two`() {}", ["adds two"]),
        ("@Test fun `1 + 1, isn't #3 (é)`() {}", ["1*1*isn*t*3*"]),
        ('@[Test JsName("a")] fun `a b`() {}', ["a b"]),
        ("@Test internal fun a() {}", ["a*"]),
        ("@ParameterizedTest fun a(time: Duration) {}", ["a*"]),
        ('@Test @JvmName("b") fun a() {}', []),
    ],
)
def test_a_method_is_named_as_the_jvm_knows_it(new_repo, member, wanted):
    """A star stands for what the compiler adds, and for what a filter would misread."""
    path = f"{TESTS}A.kt"
    repo = new_repo({"build.gradle.kts": "", path: kotlin(f"class A {{\n{member}\n}}")})
    with sources_of(repo) as sources:
        methods = [one for one in sources.tree.facts(path).definitions.values() if not one.is_top_level]
        cases = [one.name for one in methods if sources.build(path).is_case(path, one)]
    assert [commands_in(repo, {"A": [case]})[0].argv[-1] for case in cases] == [f"x.A.{name}" for name in wanted]


ANDROID = "plugins { alias(libs.plugins.agp.lib) }\n"
FLAVOURS = 'android { flavorDimensions += "tier"\nproductFlavors { create("free") { }\ncreate("paid") { } } }'
KMP = 'plugins { kotlin("multiplatform") }\n'
TARGETS = KMP + "kotlin { jvm()\njs { nodejs() }\nsourceSets { %s } }"
ON_THE_JVM = ":app:jvmTest --tests x.A"
ELSEWHERE = "allTests: :app:allTests -x :app:jvmTest"
ON_A_DEVICE = "{0}: :app:{0} -Pandroid.testInstrumentationRunnerArguments.class=x.A"
TASKS = [
    (ANDROID, "test", [":app:testDebugUnitTest --tests x.A"]),
    (ANDROID, "testRelease", [":app:testReleaseUnitTest --tests x.A"]),
    (ANDROID, "androidTest", [ON_A_DEVICE.format("connectedAndroidTest")]),
    (ANDROID, "debug", []),
    ('android { testBuildType = "staging" }', "test", [":app:testStagingUnitTest --tests x.A"]),
    (FLAVOURS, "test", [f":app:test{name}DebugUnitTest --tests x.A" for name in ("Free", "Paid")]),
    (FLAVOURS, "testPaidRelease", [":app:testPaidReleaseUnitTest --tests x.A"]),
    (FLAVOURS.replace('"tier"', 'listOf("tier", "shop")'), "test", [":app:test"]),
    (FLAVOURS.replace('"paid"', "name"), "test", [":app:test"]),
    (KMP + "kotlin { jvm() }", "commonTest", [ON_THE_JVM]),
    (KMP + 'kotlin { jvm("desktop") }', "desktopTest", [":app:desktopTest --tests x.A"]),
    (KMP + "kotlin { iosArm64() }", "commonTest", [":app:allTests"]),
    ("plugins { alias(libs.plugins.mine) }", "commonTest", [ON_THE_JVM, ELSEWHERE]),
    ("plugins { alias(libs.plugins.mine) apply false }", "commonTest", ["commonTest: :app:commonTest --tests x.A"]),
    (TARGETS % "", "commonTest", [ON_THE_JVM, ELSEWHERE]),
    (TARGETS % "", "jvmTest", [ON_THE_JVM]),
    (TARGETS % "", "jvmMain", []),
    (TARGETS % "", "jsTest", ["jsTest: :app:jsTest"]),
    (TARGETS % "", "linuxX64Test", ["linuxX64Test: :app:linuxX64Test"]),
    (TARGETS % "", "appleTest", [ELSEWHERE]),
    (TARGETS % "", "sharedTest", [":app:allTests"]),
    (TARGETS % "jsTest { dependsOn(sharedTest) }", "sharedTest", [ELSEWHERE]),
    (TARGETS % 'getByName("jvmTest").dependsOn(sharedTest)', "sharedTest", [ON_THE_JVM, ELSEWHERE]),
    (TARGETS % "" + '\ntasks.register<Test>("slowTest")', "jvmSlowTest", ["slowTest: :app:slowTest --tests x.A"]),
    (KMP, "androidUnitTest", [":app:testDebugUnitTest --tests x.A"]),
    (KMP, "androidHostTest", ["testAndroidHostTest: :app:testAndroidHostTest --tests x.A"]),
    (KMP, "androidDeviceTest", [ON_A_DEVICE.format("connectedAndroidDeviceTest")]),
]
BUILD_LOGIC = {
    "settings.gradle.kts": 'include(":app")',
    "gradle/libs.versions.toml": '[plugins]\nagp-lib = "com.android.library:9.0.0"\nmine = { id = "my.targets" }',
    "buildSrc/src/main/kotlin/my.targets.gradle.kts": TARGETS % "",
}


def commands_of(new_repo, script, source_set, others=()):
    files = {"app/build.gradle.kts": script, f"app/src/{source_set}/kotlin/A.kt": kotlin(f"class A {{ {TEST} }}")}
    return [line.replace("gradle ", "") for line in lines_of(commands_in(new_repo(BUILD_LOGIC | files | dict(others))))]


@pytest.mark.parametrize(("script", "source_set", "wanted"), TASKS)
def test_each_source_set_goes_to_its_tasks(new_repo, script, source_set, wanted):
    """Only those that take a filter get one."""
    assert commands_of(new_repo, script, source_set) == wanted


def test_a_plugin_that_is_a_class_may_add_flavours(new_repo):
    """There may be no `testDebugUnitTest` then."""
    plugin = {"buildSrc/src/main/kotlin/Flavours.kt": "fun Android.flavours() = productFlavors { }"}
    assert commands_of(new_repo, ANDROID, "test", plugin) == [":app:test"]


def test_a_broken_catalog_is_named(new_repo):
    """It says which plug-ins a project has."""
    files = {"build.gradle.kts": "", "gradle/libs.versions.toml": "[plugins", f"{TESTS}A.kt": ""}
    with sources_of(new_repo(files)) as sources:
        assert sources.builds[0].unreadable_manifests("") == ["gradle/libs.versions.toml"]


@pytest.mark.parametrize(
    ("user", "used", "wanted"),
    [
        ("a/src/main", "a/src/test", False),
        ("a/src/test", "a/src/main", True),
        ("a/src/main", "b/src/test", True),
        ("a/src/commonMain", "a/src/jsMain", True),
        ("a/src/commonMain", "a/src/commonTest", False),
        ("a/src/jvmMain", "a/src/jsMain", False),
        ("a/src/jvmTest", "b/src/androidMain", False),
        ("a/src/androidMain", "b/src/jvmMain", True),
        ("a/src/iosMain", "a/src/nativeMain", True),
        ("a/src/jvmMain", "a/src/jvmAndNativeMain", True),
    ],
)
def test_source_sets_keep_code_apart(new_repo, user, used, wanted):
    """Only where that is sure."""
    files = {"settings.gradle.kts": 'include(":a", ":b")', f"{user}/A.kt": "", f"{used}/B.kt": ""}
    with sources_of(new_repo(files)) as sources:
        assert sources.builds[0].can_use(f"{user}/A.kt", f"{used}/B.kt") is wanted


def printing(name, word, modifiers="@Test"):
    return f'{modifiers} fun {name}() {{ println("RAN {word}") }}\n'


ODD_NAMES = kotlin(
    "import kotlin.test.Test\nclass CartTest {\n"
    + printing("`Adds two`", "spaced")
    + printing("`1 + 1, isn't #3 (or!)`", "odd")
    + printing("hidden", "internal", "@Test internal")
    + printing("unchosen", "unchosen")
    + f"@org.junit.jupiter.api.Nested inner class `when empty` {{\n{printing('`is free`', 'nested')}}}\n}}"
)
CHOSEN = {"CartTest": ["Adds two", "1 + 1, isn't #3 (or!)", "hidden", "when empty::is free"]}
MULTIPLATFORM = {
    "settings.gradle": "pluginManagement { repositories { mavenCentral() } }",
    "gradle.properties": "kotlin.compiler.execution.strategy=in-process",
    "build.gradle": """
        plugins { id 'org.jetbrains.kotlin.multiplatform' version '2.3.0' }
        repositories { mavenCentral() }
        kotlin {
            jvm()
            sourceSets.commonTest.dependencies { implementation kotlin('test') }
        }
        tasks.withType(Test) { useJUnitPlatform(); testLogging.showStandardStreams = true }
    """,
    "src/commonTest/kotlin/Shared.kt": kotlin(f"import kotlin.test.Test\nclass Tax {{\n{printing('a', 'common')}}}"),
    "src/jvmTest/kotlin/CartTest.kt": ODD_NAMES,
}


@pytest.mark.tools
def test_gradle_runs_just_the_chosen_tests(new_repo):
    """In common code and the JVM's own, whatever they are called."""
    repo = new_repo(MULTIPLATFORM)
    (command,) = commands_in(repo, CHOSEN | {"Shared": None})
    assert what_runs(repo, command, **GRADLE_IN_ONE_PROCESS) == ["common", "internal", "nested", "odd", "spaced"]
