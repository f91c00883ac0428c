"""Gradle's commands name the project, the task and the tests that its scripts would have."""

import pytest
from attrs import evolve

from jvm_support import GRADLE_IN_ONE_PROCESS, classes, commands_in, java, lines_of, printing, sources_of, what_runs
from sizecheck_core import select_tests

LAYOUTS = {
    "the top project": ("include 'a'", "", "./gradlew :test --tests x.A"),
    "a nested one": ("include 'b', // why\n  'a:api'", "a/api/", "./gradlew :a:api:test --tests x.A"),
    "its parent": ('include(\n  ":a:api",\n)', "a/", "./gradlew :a:test --tests x.A"),
    "moved": ("include 'a'\nproject(':a').projectDir = file('lib/b')", "lib/b/", "./gradlew :a:test --tests x.A"),
    "renamed": ("include 'a:b'\nproject(':a:b').name = 'c'", "a/b/", "./gradlew :a:c:test --tests x.A"),
    "found by a loop": ("names.each { include it }", "a/", "./gradlew -p ./a test --tests x.A"),
    "renamed by a loop": (
        "include 'a'\nrootProject.children.each { it.name = 'my-' + it.name }",
        *("a/", "./gradlew -p ./a test --tests x.A"),
    ),
    "left out": ("include 'b'\n// include 'a'", "a/", None),
    "buildSrc": ("include 'a'", "buildSrc/", "buildSrc: ../gradlew :test --tests x.A"),
    "broken": ("include 'a'\n}} ( ' /*", "a/", "./gradlew :a:test --tests x.A"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_project_is_named_by_its_path(new_repo, name):
    settings, root, wanted = LAYOUTS[name]
    files = {"settings.gradle": "\ufeff" + settings.replace("\n", "\r\n"), "gradlew": "", f"{root}build.gradle": ""}
    repo = new_repo(files | classes("A", folder=f"{root}src/test/java"))
    assert lines_of(commands_in(repo)) == ([wanted] if wanted else [])


BOTH = "gradle :app:test --tests x.A --tests x.SlowIT"
SCRIPTS = {
    "no task for a source set": ("", "src/it/java", [BOTH]),
    "a source set that a plug-in declares": ("", "src/functionalTest/java", ["functionalTest", BOTH]),
    "fixtures": ("", "src/testFixtures/java", [BOTH]),
    "a suite": ("testing { suites { e2e(JvmTestSuite) { useJUnitJupiter() } } }", "src/e2e/java", ["e2e", BOTH]),
    "a task with another name": (
        "sourceSets { it { java.srcDir file('checks/java') } }\n"
        "task verify(type: Test) {\n testClassesDirs = sourceSets.it.output.classesDirs\n}",
        *("checks/java", ["verify", BOTH]),
    ),
    "the same in Kotlin": (
        'val mine = sourceSets.create("it")\n'
        'tasks.register<Test>("verify") { testClassesDirs = mine.output.classesDirs }',
        *("src/it/java", ["verify", BOTH]),
    ),
    "a further folder": ("sourceSets.test.java.srcDirs += ['more']", "more", [BOTH.replace("x.A", "x.B --tests x.A")]),
    "an exclusion": ("test { exclude '**/*IT.class' }", None, ["gradle :app:test --tests x.A"]),
    "an inclusion": (
        "tasks.withType(Test) { filter { includeTestsMatching 'x.A' } }",
        None,
        ["gradle :app:test --tests x.A"],
    ),
    "an exclusion that another task makes up for": (
        "test { exclude '**/*IT*' }\ntasks.register('slow', Test) { include '**/*IT*' }",
        *(None, ["gradle :app:test --tests x.A", "slow: gradle :app:slow --tests x.SlowIT"]),
    ),
    "a tag": (
        "test { useJUnitPlatform { excludeTags 'slow' } }\ntask every(type: Test)\n"
        "task slow(type: Test) { useJUnitPlatform { includeTags 'slow' } }",
        *(None, [BOTH, "slow: gradle :app:slow --tests x.SlowIT"]),
    ),
    "filters that may leave nothing": ("test { if (quick) { exclude '**/x/*' } }", None, ["gradle :app:test"]),
    "a filter for something else": ("test { doLast { copy { include '*.xml' } } }", None, [BOTH]),
    "a least coverage": (
        "test.finalizedBy jacocoTestCoverageVerification",
        *(None, [f"{BOTH} -x jacocoTestCoverageVerification"]),
    ),
    "Android": ("android {\n}", None, [BOTH.replace(":test", ":testDebugUnitTest")]),
    "Android with flavours": ("android { productFlavors { free {} } }", None, ["gradle :app:test"]),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_test_goes_to_the_task_that_runs_it(new_repo, name):
    """A bare word stands for the command of that task, with the class in the further folder."""
    script, folder, wanted = SCRIPTS[name]
    files = {"settings.gradle": "include 'app'", "app/build.gradle": script} | classes("A", folder="app/src/test/java")
    files["app/src/test/java/x/SlowIT.java"] = java("SlowIT", head='@Tag("slow") class {}')
    if folder:
        files |= classes("B", folder=f"app/{folder}")
    wanted = [line if " " in line else f"{line}: gradle :app:{line} --tests x.B" for line in wanted]
    assert lines_of(commands_in(new_repo(files))) == wanted


NO_B = "test { exclude '**/B*' }"


@pytest.mark.parametrize(
    "scripts",
    [
        {"build.gradle": f"subprojects {{ {NO_B} }}\ntest {{ exclude '**/A*' }}"},
        {"build.gradle": f"project(':app') {{ {NO_B} }}\nproject(':lib') {{ test {{ exclude '**/A*' }} }}"},
        {"build.gradle": 'apply from: "$rootDir/gradle/t.gradle"', "gradle/t.gradle": f"allprojects {{ {NO_B} }}"},
        {"app/build.gradle": "plugins { id 'my.java' }", "buildSrc/src/main/groovy/my.java.gradle": NO_B},
    ],
)
def test_other_scripts_set_up_a_project(new_repo, scripts):
    files = {"settings.gradle": "include 'app', 'lib'"} | classes("A", "B", folder="app/src/test/java")
    assert lines_of(commands_in(new_repo(files | scripts))) == ["gradle :app:test --tests x.A"]


@pytest.mark.parametrize(
    "changed", ["buildSrc/src/main/java/Rules.java", "logic/src/main/kotlin/Rules.kt", "gradle/libs.versions.toml"]
)
def test_build_logic_selects_every_projects_tests(new_repo, changed):
    tests = classes("A", folder="a/src/test/java") | classes("B", folder="b/src/test/java")
    settings = {"settings.gradle": "pluginManagement { includeBuild 'logic' }\ninclude 'a', 'b'"}
    repo = new_repo(tests | settings | {changed: "class Rules {}"}, {changed: "class Rules { int i; }"})
    assert {test.path for test in repo.ask(select_tests).tests} == tests.keys()


@pytest.mark.parametrize(
    ("dependency", "wanted"),
    [
        ("api project(':b:api')", {"b/api/"}),
        ("api(project(path: ':my-lib', configuration: 'shadow')) // b", {"my-lib/"}),
        ("api(projects.myLib)", {"my-lib/"}),
        ("api project(name)", {"", "b/", "b/api/", "c/", "c/api/", "my-lib/"}),
    ],
)
def test_a_project_needs_those_that_its_script_names(new_repo, dependency, wanted):
    files = {"settings.gradle": "include 'a', 'b:api', 'c:api', 'my-lib'"} | classes("A", folder="a/src/test/java")
    with sources_of(new_repo(files | {"a/build.gradle": f"dependencies {{ {dependency} }}"})) as sources:
        assert sources.builds[0].project("a/").depends_on == wanted


JUPITER = "import org.junit.jupiter.api.*;\nclass {}"
BUILD = {
    "settings.gradle": "include 'core', 'core:api'\nproject(':core').projectDir = file('lib')",
    "build.gradle": """
        subprojects {
            apply plugin: 'java'
            repositories { mavenCentral() }
            testing.suites {
                integrationTest(JvmTestSuite)
                configureEach { useJUnitJupiter('5.11.4') }
            }
            tasks.withType(Test) { testLogging.showStandardStreams = true }
        }
    """,
    "core/api/src/test/java/x/Below.java": java("Below", printing("below"), head=JUPITER),
    "lib/src/test/java/x/CartShould.java": java(
        "CartShould",
        printing("unchosen") + printing("twice", "@RepeatedTest(2)") + f"@Nested class In {{ {printing('nested')} }}",
        head=JUPITER,
    ),
    "lib/src/test/java/x/Whole.java": java("Whole", f"static class In {{ {printing('inner')} }}", head=JUPITER),
    "lib/src/integrationTest/java/x/Shop.java": java("Shop", printing("integrated"), head=JUPITER),
}


@pytest.mark.tools
def test_gradle_runs_just_the_chosen_tests(new_repo):
    repo = new_repo(BUILD)
    first, second = commands_in(repo, {"CartShould": ["twice", "In::nested"], "Whole": None, "Shop": None})
    both = evolve(first, argv=first.argv + second.argv[1:])  # Gradle is slow to start
    assert what_runs(repo, both, **GRADLE_IN_ONE_PROCESS) == ["inner", "integrated", "nested", "twice", "twice"]
