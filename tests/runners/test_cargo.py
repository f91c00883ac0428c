"""Which Rust files hold tests, the commands that run just what was chosen in them, and what leads to them."""

import re

import pytest

from sizecheck_core._internal.projects import conditions
from sizecheck_core._internal.projects.cargo import cfg
from toolchains import described, output_of, selected, sources_of


def manifest(name, more=""):
    return f'[package]\nname = "{name}"\nversion = "0.0.0"\nedition = "2021"\n{more}\n'


def functions(*names):
    return "".join(f"#[test]\nfn {name}() {{}}\n" for name in names)


def unit_tests(*names):
    return f"#[cfg(test)]\nmod tests {{\n{functions(*names)}}}\n"


def example(options=""):
    return f"/// ```{options}\n/// assert!(true);\n/// ```\n"


PROJECT = {
    "Cargo.toml": manifest("shop")
    + '[features]\ndefault = ["std"]\nstd = []\nslow = []\n'
    + '[[test]]\nname = "program"\nharness = false\n'
    + '[[test]]\nname = "heavy"\nrequired-features = ["slow"]\n'
    + '[[test]]\nname = "manual"\ntest = false\n'
    + '[[example]]\nname = "tested"\ntest = true\n'
    + '[workspace]\nmembers = ["."]\nexclude = ["apart"]\n',
    "README.md": "```\nassert!(true);\n```\n",
    "src/lib.rs": '#![doc = include_str!("../README.md")]\n'
    + 'macro_rules! if_slow { ($($item:item)*) => { $(#[cfg(feature = "slow")] $item)* } }\n'
    + 'pub mod cart;\nmod r#type;\nmod prose;\nif_slow! { mod wrapped; }\n#[path = "elsewhere.rs"]\nmod moved;\n'
    + unit_tests("root"),
    "src/cart.rs": f"mod line;\n{example()}pub fn total() {{}}\n" + unit_tests("total", "empty"),
    "src/cart/line.rs": unit_tests("line"),
    "src/type.rs": unit_tests("raw"),
    "src/prose.rs": f"{example('text')}{example('ignore')}pub fn f() {{}}\n",
    "src/wrapped.rs": unit_tests("wrapped"),
    "src/elsewhere.rs": functions("always")
    + f'#[cfg(not(feature = "std"))]\n{functions("bare")}#[cfg(target_os = "haiku")]\n{functions("haiku")}',
    "src/bin/tool.rs": f"{example()}fn main() {{}}\n" + unit_tests("tool"),
    "tests/api/main.rs": "#[macro_use]\nmod macros;\nmod made;\nmod other;\n",
    "tests/api/macros.rs": "macro_rules! check {\n    ($name:ident) => {\n        #[test]\n        fn $name() {}\n}}\n",
    "tests/api/made.rs": "check!(first);\ncheck!(second);\n",
    "tests/api/other.rs": functions("other"),
    "tests/program.rs": 'fn main() { println!("test program ... ok"); }\n',
    "tests/heavy.rs": functions("heavy"),
    "tests/manual.rs": functions("manual"),
    "tests/ui/sample.rs": functions("sample"),
    "examples/tested.rs": "fn main() {}\n" + functions("tested"),
    "examples/untested.rs": "fn main() {}\n" + functions("untested"),
    "benches/speed.rs": functions("speed"),
    "stray/Cargo.toml": manifest("stray"),
    "stray/src/lib.rs": example() + functions("stray"),
    "apart/Cargo.toml": manifest("apart", 'autotests = false\n[lib]\ndoctest = false\n[[test]]\nname = "kept"'),
    "apart/src/lib.rs": f"{example()}pub fn f() {{}}\n",
    "apart/tests/kept.rs": functions("kept"),
    "apart/tests/left.rs": functions("left"),
}


@pytest.fixture(scope="module")
def project(new_repo):
    repo = new_repo({}, PROJECT)
    with sources_of(repo) as sources:
        yield repo, sources


def test_what_cargo_test_skips_is_no_test(project):
    _, sources = project
    skipped = """src/prose.rs tests/manual.rs tests/ui/sample.rs examples/untested.rs benches/speed.rs stray/src/lib.rs
        apart/src/lib.rs apart/tests/left.rs tests/api/macros.rs"""
    assert {path for path in PROJECT if path.endswith(".rs")} - sources.tests == set(skipped.split())


def test_examples_are_those_that_rustdoc_runs(project):
    _, sources = project
    assert sorted(sources.with_examples) == ["README.md", "src/cart.rs"]


def test_a_case_is_a_test_or_a_module_of_them(project):
    _, sources = project
    cases = set()
    for path in "src/cart.rs", "tests/program.rs", "tests/api/made.rs":
        definitions = sources.tree.facts(path).definitions.values()
        cases.update("::".join(one.names) for one in definitions if sources.build(path).is_case(path, one))
    assert cases == {"tests", "tests::total", "tests::empty"}


@pytest.mark.tools
@pytest.mark.parametrize(
    ("chosen", "run"),
    [
        (["src/lib.rs"], "tests::root"),
        (["src/cart.rs"], "cart::tests::empty cart::tests::total src/cart.rs"),
        (["src/cart.rs", "tests::total"], "cart::tests::total"),
        (["src/cart.rs", "(doctests)"], "src/cart.rs"),
        (["src/type.rs"], "type::tests::raw"),
        (["src/wrapped.rs"], "wrapped::tests::wrapped"),
        (["src/elsewhere.rs", "bare"], "moved::bare"),
        (["src/elsewhere.rs", "haiku"], ""),
        (["src/bin/tool.rs"], "tests::tool"),
        (["tests/api/made.rs"], "made::first made::second"),
        (["tests/program.rs"], "program"),
        (["tests/heavy.rs"], "heavy"),
        (["examples/tested.rs"], "tested"),
    ],
)
def test_cargo_runs_just_what_was_chosen(project, chosen, run):
    output = output_of(*project, *chosen).replace("r#", "").replace("\\", "/")
    assert sorted(re.findall(r"^test (\S+) .*\.\.\. ok$", output, re.MULTILINE)) == run.split()


@pytest.mark.parametrize(
    ("path", "commands"),
    [
        ("README.md", ["default: cargo test --doc"]),
        ("tests/heavy.rs", ["slow: cargo test --features slow --test heavy"]),
        (
            "src/elsewhere.rs",
            [
                "default: cargo test --lib -- moved::",
                "no-default-features: cargo test --no-default-features --lib -- moved::bare",
            ],
        ),
    ],
)
def test_each_set_of_features_is_a_suite(project, path, commands):
    _, sources = project
    assert described(sources, path) == commands


CONDITIONS = {
    'feature = "std"': "default",
    'all(unix, feature = "rt", feature = "full")': "full",
    'any(feature = "rt", from_flags)': "rt",
    'all(feature = "serde", target_os = "linux")': "serde",
    'all(not(feature = "std"), feature = "rt")': "no-default-features,rt",
    "all(from_flags, not(miri))": "default",
    'all(never_set, feature = "rt")': "other-platforms",
    'feature = "undeclared"': "other-platforms",
    'any(windows, target_arch = "wasm32")': "other-platforms",
}


def test_a_condition_gives_the_fewest_features_that_meet_it(new_repo, monkeypatch):
    monkeypatch.setattr(cfg, "this_machine", lambda: conditions.Machine("linux", "x86_64"))
    monkeypatch.setenv("RUSTFLAGS", "--cfg from_flags")
    files = {f"tests/t{n}.rs": f"#![cfg({condition})]\n{functions('a')}" for n, condition in enumerate(CONDITIONS)}
    settings = '[features]\ndefault = ["std"]\nstd = []\nrt = []\nfull = ["rt"]\n[dependencies.serde]\noptional = true'
    with sources_of(new_repo({}, {"Cargo.toml": manifest("shop", settings)} | files)) as sources:
        suites = [line.partition(":")[0] for path in files for line in described(sources, path)]
    assert suites == list(CONDITIONS.values())


def test_a_package_gets_the_features_that_it_insists_on(new_repo):
    files = {
        "Cargo.toml": manifest("shop", '[features]\nrt = []\nextra = []\nfull = ["rt"]'),
        "src/lib.rs": '#[cfg(not(feature = "full"))]\ncompile_error!("use full");\n' + functions("a"),
        "tests/rt.rs": '#![cfg(feature = "rt")]\n' + functions("a"),
        "tests/extra.rs": '#![cfg(feature = "extra")]\n' + functions("a"),
    }
    with sources_of(new_repo({}, files)) as sources:
        suites = [line.partition(":")[0] for path in list(files)[1:] for line in described(sources, path)]
    assert suites == ["full", "full", "extra,full"]


def using(code, start=""):
    return f"{start}\n#[test]\nfn uses() {{ {code}; }}\n"


ONE = "pub fn one() -> u8 { 1 }\n"
MACRO = "#[macro_export]\nmacro_rules! one { () => { 1 } }\n"
DERIVE = "use proc_macro::TokenStream;\n#[proc_macro_derive(One)]\npub fn derive(_: TokenStream) -> T { make(1) }\n"
PROGRAM = 'fn main() { println!("1"); }\n'
NEEDS_A = manifest("b", '[dependencies]\na = { path = "../a" }')

# The first file's `1` is changed, and the last file is to be selected.
CHAINS = {
    "the first of two files for a module": {
        "a/src/x.rs": ONE + "pub fn two() { one(); }\n",
        "a/src/y.rs": ONE,
        "a/src/lib.rs": '#[cfg_attr(unix, path = "x.rs")]\n#[cfg_attr(windows, path = "y.rs")]\npub mod imp;\n',
        "b/src/lib.rs": using("a::imp::one()"),
    },
    "a module that a macro wraps": {
        "a/src/x.rs": ONE,
        "a/src/lib.rs": "outer! {\n    inner! { mod x; }\n    pub use x::one;\n}\n",
        "b/src/lib.rs": using("a::one()"),
    },
    "an exported macro": {"a/src/x.rs": MACRO, "a/src/lib.rs": "mod x;\n", "b/src/lib.rs": using("a::one!()")},
    "a macro among all of a crate's names": {
        "a/src/x.rs": MACRO,
        "a/src/lib.rs": "mod x;\n",
        "b/src/lib.rs": using("one!()", "use a::*;"),
    },
    "a macro under macro_use": {
        "a/src/x.rs": MACRO,
        "a/src/lib.rs": "mod x;\n",
        "b/src/lib.rs": "#[macro_use]\nextern crate a;\nmod y;\n",
        "b/src/y.rs": using("one!()"),
    },
    "a derive": {"a/src/lib.rs": DERIVE, "b/src/lib.rs": using("SBuilder::new()", "#[derive(a::One)]\nstruct S;")},
    "a derive under macro_use": {
        "a/src/lib.rs": DERIVE,
        "b/src/lib.rs": "#[macro_use]\nextern crate a;\nmod y;\n",
        "b/src/y.rs": using("S", "#[derive(One)]\nstruct S;"),
    },
    "a test under another attribute": {
        "a/src/lib.rs": ONE,
        "b/src/lib.rs": "#[test_case(2)]\nfn t(n: u8) { a::one(); }",
    },
    "a program by Cargo's variable": {"a/src/main.rs": PROGRAM, "a/tests/t.rs": using('env!("CARGO_BIN_EXE_a")')},
    "another package's program": {"a/src/bin/x.rs": PROGRAM, "b/tests/t.rs": using('Command::cargo_bin("x")')},
    "a program that a helper finds, for tests that a macro makes": {
        "a/src/main.rs": PROGRAM,
        "a/tests/t/main.rs": "#[macro_use]\nmod util;\nmod misc;\n",
        "a/tests/t/util.rs": "pub fn run() { std::env::current_exe(); }\n"
        "macro_rules! check { ($name:ident) => { fn $name() { crate::util::run() } } }\n",
        "a/tests/t/misc.rs": "check!(first);\n",
    },
    "a manifest without its name": {
        "a/src/lib.rs": ONE,
        "a/Cargo.toml": "[package\nname = \n",
        "b/src/lib.rs": using("a::one()"),
    },
    "a manifest in a newer TOML": {
        "a/src/lib.rs": ONE,
        "b/Cargo.toml": manifest("b", '[dependencies]\na = {\n  path = "../a",\n}'),
        "b/src/lib.rs": using("a::one()"),
    },
}


@pytest.mark.parametrize("files", CHAINS.values(), ids=CHAINS)
def test_a_change_reaches_its_test(new_repo, files):
    changed, *_, test = files
    workspace = {"a/Cargo.toml": manifest("a"), "b/Cargo.toml": NEEDS_A, "b/tests/other.rs": functions("other")}
    assert selected(new_repo(workspace | files, {changed: files[changed].replace("1", "2")})) == [test]
