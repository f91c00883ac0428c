"""Which PHP files are tests, where classes lie, and the PHPUnit and Pest commands that run what was chosen."""

import json
import re
import subprocess

import pytest

from sizecheck_core import assess_risk
from sizecheck_core._internal.projects.build_system import Chosen
from support import require
from toolchains import described, selected, sources_of

RAN = r"""{ fwrite(STDOUT, "\nran " . static::class . "::" . __FUNCTION__ . "\n"); $this->assertTrue(true); }"""


def manifest(runner="phpunit/phpunit", version="^9.6", **more):
    return json.dumps({"require-dev": {runner: version}} | more)


def settings(suite="<directory>tests</directory>", attributes="", more=""):
    return f'<phpunit {attributes}><testsuites><testsuite name="all">{suite}</testsuite></testsuites>{more}</phpunit>'


def method(name, before="", parameters=""):
    return f"    {before}\n    public function {name}({parameters}) {RAN}\n"


def php_class(name, *members, base="\\PHPUnit\\Framework\\TestCase", start="class", namespace="Shop"):
    heading = f"{start} {name} extends {base}" if base else f"{start} {name}"
    return f"<?php\nnamespace {namespace};\n\n{heading}\n{{\n{''.join(members)}}}\n"


def plain(name):
    return php_class(name, method("testIt"))


def cases_in(sources, path):
    definitions = sources.tree.facts(path).definitions.values()
    return sorted("::".join(one.names) for one in definitions if sources.build(path).is_case(path, one))


def argv_for(sources, *chosen):
    """Each is a path, and may go on with `::` and a case."""
    tests = []
    for path, *case in (one.split("::") for one in chosen):
        tests.append(Chosen(path, (tuple(case),) if case else None))
    (runner,) = {runner for test in tests for runner in sources.runners(test)}
    return list(runner.some(tests))


SHOP = {
    "composer.json": manifest(),
    "phpunit.xml.dist": """<phpunit bootstrap="boot.php" defaultTestSuite="unit"><testsuites>
        <testsuite name="unit">
            <directory>./tests/</directory><directory suffix=".phpt">tests</directory><exclude>tests/Old</exclude>
        </testsuite>
        <testsuite name="slow"><directory prefix="Check" suffix=".php">slow/*/checks</directory></testsuite>
        </testsuites></phpunit>""",
    "boot.php": "<?php\nspl_autoload_register(function ($name) {\n"
    "    $path = __DIR__ . '/tests/' . strtr(substr($name, 5), '\\\\', '/') . '.php';\n"
    "    if (is_file($path)) require $path;\n});\n",
    "tests/CartTest.php": php_class(
        "CartTest",
        method("testTotal"),
        method("testTotalTwice"),
        method("empties", "/** @test */"),
        method("testRows", "/** @dataProvider rows */ #[\\PHPUnit\\Framework\\Attributes\\DataProvider('rows')]", "$n"),
        "    public static function rows() { return [[1], 'named' => [2]]; }\n",
        "    private function testable() {}\n",
    ),
    "tests/Base.php": php_class("Base", method("testInherited"), start="abstract class"),
    "tests/Shared.php": php_class("Shared", method("testMixedIn"), start="trait", base=""),
    "tests/HeirTest.php": php_class("HeirTest", "    use Shared;\n", base="Base"),
    "tests/StoreTest.php": plain("StoreTest"),
    "tests/Disk/StoreTest.php": php_class("StoreTest", base="\\Shop\\StoreTest", namespace="Shop\\Disk"),
    "tests/ChainTest.php": php_class("ChainTest", method("testFirst"), method("testNext", "/** @depends testFirst */")),
    "tests/MisnamedTest.php": plain("Other"),
    "tests/echo.phpt": "--TEST--\nEchoes\n--FILE--\n<?php echo 1;\n--EXPECT--\n1\n",
    "tests/HelperTest.php": php_class("HelperTest", base=""),
    "tests/Older/ATest.php": plain("ATest"),
    "tests/.draft/BTest.php": plain("BTest"),
    "slow/db/checks/CheckRows.php": plain("CheckRows"),
    "slow/db/checks/CheckKeys.php": php_class("CheckKeys", base="Base"),
    "slow/db/checks/CheckHelper.php": php_class("CheckHelper", base="\\Exception"),
    "slow/db/checks/Rows.php": plain("Rows"),
    "src/SplitTest.php": plain("SplitTest"),
}


def with_phpunit(repo):
    (repo.path / "vendor/bin").mkdir(parents=True)
    (repo.path / "vendor/bin/phpunit").symlink_to(require("phpunit"))
    return repo


def run(repo, argv):
    return subprocess.run([repo.path / argv[0], *argv[1:]], cwd=repo.path, capture_output=True, text=True)


@pytest.fixture(scope="module")
def shop(new_repo):
    with sources_of(new_repo({}, SHOP)) as sources:
        yield sources


@pytest.fixture(scope="module")
def installed_shop(new_repo):
    return with_phpunit(new_repo(SHOP))


def test_the_settings_say_which_files_are_tests(shop):
    """Bases, traits, helpers and what no suite lists are not."""
    assert sorted(shop.tests) == [
        *(f"slow/db/checks/Check{name}.php" for name in ("Keys", "Rows")),
        *(f"tests/{name}Test.php" for name in ("Cart", "Chain", "Disk/Store", "Heir", "Misnamed", "Store")),
    ]
    assert list(shop.with_examples) == ["tests/echo.phpt"]


def test_a_case_is_what_a_filter_can_run_alone(shop):
    """A private method is none, nor is a test in a file whose tests depend on each other."""
    methods = ("empties", "testRows", "testTotal", "testTotalTwice")
    assert cases_in(shop, "tests/CartTest.php") == ["CartTest", *(f"CartTest::{name}" for name in methods)]
    assert cases_in(shop, "tests/ChainTest.php") == []


@pytest.mark.tools
@pytest.mark.parametrize(
    ("chosen", "ran"),
    [
        (["tests/CartTest.php::CartTest::testTotal"], "CartTest::testTotal"),
        (["tests/CartTest.php::CartTest::testRows"], "CartTest::testRows CartTest::testRows"),
        (["tests/HeirTest.php"], "HeirTest::testInherited HeirTest::testMixedIn"),
        (["tests/Disk/StoreTest.php"], "Disk\\StoreTest::testIt"),
        (["tests/ChainTest.php::ChainTest::testNext"], "ChainTest::testFirst ChainTest::testNext"),
        (["tests/MisnamedTest.php"], "Other::testIt"),
        (["tests/CartTest.php::CartTest::empties", "tests/StoreTest.php"], "CartTest::empties StoreTest::testIt"),
        (["slow/db/checks/CheckRows.php"], "CheckRows::testIt"),
        (
            ["slow/db/checks/CheckRows.php", "slow/db/checks/CheckKeys.php"],
            "CheckKeys::testInherited CheckRows::testIt",
        ),
        (["tests/echo.phpt"], ""),
    ],
)
def test_phpunit_runs_just_what_was_chosen(shop, installed_shop, chosen, ran):
    """Each command passes, and has run something."""
    done = run(installed_shop, argv_for(shop, *chosen))
    assert "OK (" in done.stdout, done.stdout + done.stderr
    assert sorted(re.findall(r"^ran Shop.(.*)", done.stdout, re.MULTILINE)) == ran.split()


@pytest.mark.tools
def test_a_filter_keeps_a_test_whose_provider_throws(new_repo):
    """PHPUnit 9 filters such a test by its error message."""
    members = method("testRows", "/** @dataProvider rows */"), "public static function rows() { throw new \\Error(); }"
    repo = new_repo({}, {"composer.json": manifest(), "tests/ATest.php": php_class("ATest", *members)})
    with sources_of(repo) as sources:
        argv = argv_for(sources, "tests/ATest.php::ATest::testRows")
    assert "--filter" in argv
    assert run(with_phpunit(repo), argv).returncode != 0


TWO_TESTS = {"tests/ATest.php": plain("ATest"), "tests/BTest.php": plain("BTest")}
PATHS = "tests/ATest.php tests/BTest.php"
FILTER = "--filter /(Shop.ATest::.*|Shop.BTest::.*)( |$)/"
LOCK = json.dumps({"packages-dev": [{"name": "phpunit/phpunit", "version": "11.5.2"}]})


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"composer.json": manifest(version="^10.5 || ^12")}, f"vendor/bin/phpunit {PATHS}"),
        ({"composer.json": manifest(version="^11 | ^10.3")}, f"vendor/bin/phpunit {FILTER} tests"),
        ({"composer.json": manifest(version="*"), "composer.lock": LOCK}, f"vendor/bin/phpunit {PATHS}"),
        ({"composer.json": manifest(version="^11", config={"bin-dir": "bin/"})}, f"bin/phpunit {PATHS}"),
        ({"composer.json": manifest(version="^11", config={"vendor-dir": "lib"})}, f"lib/bin/phpunit {PATHS}"),
        ({"composer.json": manifest("symfony/phpunit-bridge")}, f"vendor/bin/simple-phpunit {FILTER} tests"),
        ({"composer.json": manifest("pestphp/pest", "^3.0")}, f"vendor/bin/pest {PATHS}"),
        ({"composer.json": "{}", "phpunit.dist.xml": settings()}, f"vendor/bin/phpunit {FILTER}"),
        ({"phpunit.xml": settings()}, f"phpunit {FILTER}"),
        (
            {"composer.json": manifest(), "tests/phpunit.xml": settings("<directory>.</directory>")},
            f"vendor/bin/phpunit --configuration tests/phpunit.xml {FILTER}",
        ),
        (
            {"composer.json": manifest(), "phpunit.xml": settings('<directory phpVersion="8.4">tests</directory>')},
            "vendor/bin/phpunit",
        ),
    ],
)
def test_the_manifests_decide_the_program_and_how_it_gets_several_files(new_repo, files, command):
    """Paths are given only if every version that may be installed takes more than one."""
    with sources_of(new_repo({}, TWO_TESTS | files)) as sources:
        assert " ".join(argv_for(sources, *TWO_TESTS)) == command


def test_without_evidence_of_a_runner_there_is_no_command(new_repo):
    """The usual names still make a test, outside fixtures."""
    files = {"composer.json": "{}", "tests/ATest.php": plain("ATest"), "tests/Fixtures/BTest.php": plain("BTest")}
    with sources_of(new_repo({}, files)) as sources:
        assert sources.tests == {"tests/ATest.php"}
        assert described(sources, "tests/ATest.php") == []


def test_the_suite_runs_where_less_might_run_nothing(new_repo):
    """That is for a group that the settings leave out, and for a test that needs another class."""
    files = {
        "composer.json": manifest(),
        "phpunit.xml": settings(more="<groups><exclude><group>net</group></exclude></groups>"),
        "phpunit.e2e.xml": settings("<file>-e2e/Walk.php</file>"),
        "-e2e/Walk.php": plain("Walk"),
        "tests/NetTest.php": php_class("NetTest", method("testIt", "/** @group net */")),
        "tests/LateTest.php": php_class("LateTest", method("testIt", "#[DependsOnClass(ATest::class)]")),
    }
    with sources_of(new_repo({}, TWO_TESTS | files)) as sources:
        assert argv_for(sources, "tests/NetTest.php") == ["vendor/bin/phpunit"]
        assert argv_for(sources, "tests/LateTest.php", "tests/ATest.php") == ["vendor/bin/phpunit"]
        assert "--filter" in argv_for(sources, "tests/NetTest.php", "tests/ATest.php")
        assert described(sources, "-e2e/Walk.php") == [
            "phpunit.e2e.xml: vendor/bin/phpunit --configuration phpunit.e2e.xml ./-e2e/Walk.php"
        ]


PEST = {
    "composer.json": manifest("pestphp/pest", "^3.5"),
    "phpunit.xml": settings('<directory suffix=".php">tests</directory>'),
    "tests/Pest.php": "<?php\n\npest()->extend(Tests\\TestCase::class);\n",
    "tests/Helpers.php": "<?php\n\nfunction visit() {\n    test()->get('/');\n}\n",
    "tests/Unit/Datasets/Lands.php": "<?php\n\ndataset('lands', ['de']);\n",
    "tests/Unit/CartTest.php": """<?php
describe('cart', function () {
    it('adds up (1/2)', fn ($land) => expect(1)->toBe(1))->with('lands');
    test('empties', fn () => expect(1)->toBe(1));
});
describe('tax', function () {
    foreach ([1, 2] as $rate) {
        it("takes $rate", fn () => expect(1)->toBe(1));
    }
});
""",
    "tests/Unit/ChainTest.php": "<?php\ntest('a', fn () => expect(1)->toBe(1));\n"
    "test('b', fn () => expect(1)->toBe(1))->depends('a');\n",
    "tests/Unit/odd-name.php": "<?php\nit('works', fn () => expect(1)->toBe(1));\n",
}


def test_pest_is_given_files_and_titles(new_repo):
    """A group with a computed title in it is no case, and a file whose class cannot be told gets no filter."""
    cart, chain, odd = "tests/Unit/CartTest.php", "tests/Unit/ChainTest.php", "tests/Unit/odd-name.php"
    with sources_of(new_repo({}, PEST)) as sources:
        assert sorted(sources.tests) == [cart, chain, odd]
        assert cases_in(sources, cart) == ['"cart"', '"cart"::"adds up (1/2)"', '"cart"::"empties"']
        assert cases_in(sources, chain) == []
        assert argv_for(sources, f'{cart}::"cart"::"adds up (1/2)"', chain)[1:] == [
            *("--filter", "/(CartTest::.*adds up .+1.+2.+.*|ChainTest::.*)( |$)/", cart, chain)
        ]
        assert argv_for(sources, f'{odd}::"works"') == ["vendor/bin/pest", odd]
        loaded = sorted(sources.build(cart).loaded_for(cart))
        assert loaded == ["phpunit.xml", "tests/Helpers.php", "tests/Pest.php", "tests/Unit/Datasets/Lands.php"]


LOADING = TWO_TESTS | {
    "composer.json": manifest(autoload={"psr-4": {"Shop\\": "src"}, "files": ["src/functions.php", "src/start.php"]}),
    "phpunit.xml": settings(
        attributes='bootstrap="boot.php"', more='<extensions><bootstrap class="Shop\\Clock"/></extensions>'
    ),
    "boot.php": "<?php\nini_set('precision', '1');\n",
    "src/Clock.php": "<?php\nnamespace Shop;\nclass Clock { function bootstrap() { return 1; } }\n",
    "src/start.php": "<?php\ndefine('RATE', 1);\n",
    "src/functions.php": "<?php\ndeclare(strict_types=1);\nfunction rate() { return 1; }\n",
    "tests/ATest.php": php_class("ATest", "    public function testIt() { \\rate(); }\n"),
}


@pytest.mark.parametrize(
    ("path", "tests"),
    [("boot.php", "AB"), ("src/Clock.php", "AB"), ("src/start.php", "AB"), ("src/functions.php", "A")],
)
def test_what_the_runner_loads_selects_every_test(new_repo, path, tests):
    """An autoloaded file that only declares functions selects their users."""
    repo = new_repo(LOADING, {path: LOADING[path].replace("1;", "2;").replace("1')", "2')").replace(" 1)", " 2)")})
    assert selected(repo) == [f"tests/{name}Test.php" for name in tests]


MONOREPO = {
    "composer.json": manifest(autoload={"psr-4": {"Shop\\Core\\": "packages/core/src"}}),
    "phpunit.xml": settings("<directory>packages/*/tests</directory>"),
    "packages/core/composer.json": json.dumps(
        {
            "name": "shop/core",
            "bin": ["bin/shop.php"],
            "autoload": {"psr-4": {"Shop\\Core\\": ["./src/", "lib"]}, "psr-0": {"Old_": "old"}},
            "autoload-dev": {"psr-4": {"Shop\\Core\\Tests\\": "tests"}},
        }
    ),
    "packages/core/phpunit.xml": settings(),
    "packages/core/tests/ATest.php": plain("ATest"),
    "apps/web/composer.json": manifest(require={"Shop/Core": "*"}, autoload={"psr-4": {"": ""}}).replace("/C", "\\/C"),
    "apps/web/tests/BTest.php": plain("BTest"),
}


def test_a_monorepo_is_tested_from_the_outermost_project_that_lists_a_file(new_repo):
    """Its packages depend on each other by their names, and the top on those that it autoloads."""
    with sources_of(new_repo({}, MONOREPO)) as sources:
        folders = {test: runner.folder for test in sources.tests for runner in sources.runners(Chosen(test))}
        assert folders == {"packages/core/tests/ATest.php": "", "apps/web/tests/BTest.php": "apps/web/"}
        (build,) = sources.builds
        assert build.project("apps/web/").depends_on == build.project("").depends_on == {"packages/core/"}


def test_autoload_rules_hold_for_a_package_and_those_that_need_it(new_repo):
    """The longest prefix comes first, and a dependency's rules for its own tests do not count."""
    with sources_of(new_repo({}, MONOREPO)) as sources:
        (build,) = sources.builds
        core = "packages/core"
        assert build.autoload_paths("Shop\\Core\\Tests\\A", f"{core}/a.php") == [
            *(f"{core}/tests/A.php", f"{core}/src/Tests/A.php", f"{core}/lib/Tests/A.php")
        ]
        assert f"{core}/tests/A.php" not in build.autoload_paths("Shop\\Core\\Tests\\A", "apps/web/a.php")
        assert build.autoload_paths("Old_Cart", "apps/web/a.php") == [
            "apps/web/Old_Cart.php",
            f"{core}/old/Old/Cart.php",
        ]


@pytest.mark.parametrize(
    ("files", "unreadable"),
    [
        ({"composer.json": manifest().encode("utf-16"), "phpunit.xml.dist": f"\ufeff{settings()}\r\n"}, []),
        (
            {"composer.json": '{"autoload": {"psr-4": [1]}, "require": [], "bin": 1}', "composer.lock": "<"},
            ["composer.lock"],
        ),
        ({"composer.json": "{", "phpunit.xml.dist": "<phpunit>"}, ["composer.json", "phpunit.xml.dist"]),
    ],
)
def test_odd_manifests_stop_nothing(new_repo, files, unreadable):
    """Those that cannot be read are named, and the usual names stand in."""
    with sources_of(new_repo({}, TWO_TESTS | files)) as sources:
        (build,) = sources.builds
        assert sources.tests == set(TWO_TESTS)
        assert build.autoload_paths("A", "a.php") == []
        assert build.unreadable_manifests("") == unreadable


@pytest.mark.parametrize("mark", ["/** @dataProvider sums */", "#[DataProvider('sums')]"])
def test_a_test_uses_its_provider(new_repo, mark):
    text = f"<?php\nclass CartTest {{\nstatic function sums() {{}}\n{mark} function testAdds($a) {{}}\n}}\n"
    repo = new_repo({"CartTest.php": text}, {"CartTest.php": text.replace("sums()", "totals()")})
    assert [(one.line, one.symbol) for one in repo.ask(assess_risk).broken] == [(4, "CartTest.sums")]
