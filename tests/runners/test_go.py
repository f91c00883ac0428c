"""Which Go files are tests, and the commands that run just what was chosen in them."""

import re

import pytest

from sizecheck_core._internal.projects import conditions
from sizecheck_core._internal.projects.go import constraints
from toolchains import described, output_of, selected, sources_of


def go_file(*functions, header="", package="p"):
    bodies = "".join(f"func {name}(t *testing.T) {{}}\n" for name in functions)
    return f'{header}\n\npackage {package}\n\nimport "testing"\n\n{bodies}'


PROJECT = {
    "go.work": "go 1.22\n\nuse (\n\t./app // the main one\n)\n",
    "app/go.mod": "module app\n\ngo 1.22\n",
    "app/p/a_test.go": go_file("TestA", "TestAB")
    + "func TestMain(m *testing.M) { m.Run() }\nfunc Testable() {}\nfunc BenchmarkA(b *testing.B) {}\n"
    + "func FuzzA(f *testing.F) { f.Skip() }\nfunc Example() {\n\t// Output:\n}\n",
    "app/p/cart_test.go": "package p\n\ntype Cart struct{}\n\nfunc (c *Cart) TestTotal() {}\n",
    "app/p/base_test.go": "package p\n\ntype Base struct{}\ntype Heir struct{ Base }\n\nfunc (Base) TestIt() {}\n",
    "app/p/start_test.go": go_file("TestOther") + "func TestCart(t *testing.T) { new(Cart).TestTotal() }\n",
    "app/slow/a_test.go": go_file("TestSlow", header="//go:build slow && !short"),
    "app/plan/a_plan9_test.go": go_file("TestPlan"),
    "app/p/generate_test.go": go_file("TestNever", header="// Licence.\n\n//go:build ignore"),
    "app/p/_draft_test.go": go_file("TestDraft"),
    "app/_examples/a_test.go": go_file("TestExample"),
    "app/.hidden/a_test.go": go_file("TestHidden"),
    "app/vendor/x/a_test.go": go_file("TestVendored"),
    "app/p/testdata/a_test.go": go_file("TestData"),
    "_tools/go.mod": "module tools\n\ngo 1.22\n",
    "_tools/a_test.go": go_file("TestTool"),
}


@pytest.fixture(scope="module")
def project(new_repo):
    repo = new_repo({}, PROJECT)
    with sources_of(repo) as sources:
        yield repo, sources


def test_what_go_test_skips_is_no_test(project):
    _, sources = project
    assert sorted(sources.tests) == [
        "_tools/a_test.go",
        *(f"app/p/{name}_test.go" for name in ("a", "base", "cart", "start")),
        "app/plan/a_plan9_test.go",
        "app/slow/a_test.go",
    ]


def test_the_ignore_directive_skips_folders(new_repo):
    tests = {f"{folder}/a_test.go": go_file("TestA") for folder in ("web", "x/web", "x/out", "x/outer")}
    with sources_of(new_repo({}, {"go.mod": "module m\n\nignore (\n\t./web\n\tout\n)\n"} | tests)) as sources:
        assert sorted(sources.tests) == ["x/outer/a_test.go", "x/web/a_test.go"]


def test_a_case_is_a_function_that_run_can_name(project):
    _, sources = project
    cases = set()
    for path in "app/p/a_test.go", "app/p/cart_test.go":
        definitions = sources.tree.facts(path).definitions.values()
        cases.update(one.name for one in definitions if sources.build(path).is_case(path, one))
    assert cases == {"TestA", "TestAB", "FuzzA", "Example"}


@pytest.mark.tools
@pytest.mark.parametrize(
    ("chosen", "run"),
    [
        (["app/p/a_test.go", "TestA"], "TestA"),
        (["app/p/a_test.go"], "Example FuzzA TestA TestAB"),
        (["app/p/cart_test.go"], "TestCart"),
        (["app/p/base_test.go"], "Example FuzzA TestA TestAB TestCart TestOther"),  # another suite embeds it
        (["app/slow/a_test.go"], "TestSlow"),
        (["app/plan/a_plan9_test.go"], ""),
        (["_tools/a_test.go"], "TestTool"),
    ],
)
def test_go_runs_just_what_was_chosen(project, chosen, run):
    output = output_of(*project, *chosen, env={"GOFLAGS": "-v -mod=readonly", "GOTOOLCHAIN": "local"})
    assert sorted(re.findall(r"^=== RUN +(\w+)$", output, re.MULTILINE)) == run.split()


def test_specs_run_through_the_function_that_starts_them_with_its_tags(new_repo):
    header = 'package p\n\nimport . "github.com/onsi/ginkgo/v2"\n\n'
    files = {
        "go.mod": "module m\n",
        "cart_test.go": header + 'var _ = Describe("cart", func() {})\n',
        "suite_test.go": f"//go:build e2e\n\n{header}"
        + 'func TestAll(t *T) { RunSpecs(t, "all") }\nfunc TestOther(t *T) {}\n',
    }
    with sources_of(new_repo({}, files)) as sources:
        assert described(sources, "cart_test.go") == ["e2e: go test -tags e2e -run ^(TestAll)$ ."]


LISTED = "other-platforms: go list -e -f Not built on this machine: {{.IgnoredGoFiles}} ."
CONSTRAINTS = [
    ("a", "//go:build !slow", "default: go test"),
    ("b", "//go:build unix && go1.21 && cgo", "default: go test"),
    ("c", "//go:build (e2e || slow) && (linux || darwin)", "e2e: go test -tags e2e"),
    ("d", "/* Licence */\r\n//go:build db && !(windows || short) && e2e\r", "db,e2e: go test -tags db,e2e"),
    ("e", "// +build windows linux,old", "old: go test -tags old"),
    ("f", "//go:build race", "race: go test -race"),
    ("g", "//go:build !cgo", "no-cgo: CGO_ENABLED=0 go test"),
    ("h_linux_amd64", "", "default: go test"),
    ("windows", "", "default: go test"),
    ("i_windows", "", LISTED),
    ("j_linux_arm64", "//go:build slow", LISTED),
    ("k", "//go:build !unix", LISTED),
    ("l", "//go:build ignore && slow", LISTED),
    ("m", "//go:build ((", LISTED),
]


def test_a_constraint_gives_the_fewest_tags_that_meet_it(new_repo, monkeypatch):
    monkeypatch.setattr(constraints, "this_machine", lambda: conditions.Machine("linux", "x86_64"))
    files = {f"{name}_test.go": go_file("TestA", header=header) for name, header, _ in CONSTRAINTS}
    with sources_of(new_repo({}, {"go.mod": "module m\n"} | files)) as sources:
        got = [line.removesuffix(" -run ^(TestA)$ .") for path in files for line in described(sources, path)]
    assert got == [command for *_, command in CONSTRAINTS]


def test_assembly_is_part_of_its_package(new_repo):
    files = {
        "go.mod": "module m\n",
        "p/rate.go": "package p\n\nfunc Rate() int\n",
        "p/rate.s": "RET\n",
        "q/a_test.go": 'package q\n\nimport "m/p"\n\nfunc TestA(t *T) { p.Rate() }\n',
        "r/a_test.go": go_file("TestB"),
    }
    assert selected(new_repo(files, {"p/rate.s": "NOP\nRET\n"})) == ["q/a_test.go"]
