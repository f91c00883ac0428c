"""Buckets, tiers and the rules that shift them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizecheck_core import classify, open_change
from sizecheck_core._internal.basics.globs import matches
from sizecheck_core._internal.files.headers import has_generator_header
from sizecheck_core._internal.files.names import is_test
from sizecheck_core._internal.size.rubric import TIERS
from support import lines

PROSE = (
    "The polling loop kept a core busy and held each job back by a second, so jobs now wait on a queue instead. " * 2
)


def rated(sizes, body=None):
    """`path: n` adds a file of n lines, `~path: n` adds them to an old file, and `-path: n` deletes one."""
    diff = ""
    for key, count in sizes.items():
        path = key.lstrip("~-")
        header, sign = {"~": (f"-5,0 +6,{count}", "+"), "-": (f"-1,{count} +0,0", "-")}.get(
            key[0], (f"-0,0 +1,{count}", "+")
        )
        diff += f"--- a/{path}\n+++ b/{path}\n@@ {header} @@\n"
        diff += "".join(sign + line for line in lines(count, path).splitlines(keepends=True))
    with open_change(input=diff, body=body) as change:
        return classify(change, explain=True)


def code(total):
    return {"a.py": total // 2, "test_a.py": total - total // 2}


@pytest.mark.parametrize(
    ("bucket", "paths"),
    [
        (
            "Other",
            "uv.lock go.sum a/Package-Lock.json vendor/a.go x/node_modules/a.md a_pb2.py a.min.js a.test.ts.snap",
        ),
        ("Code", "a.PY a.zig setup.py tests/data.json spec/a/b.yml style.css unknown migrations/0001_initial.py"),
        (
            "Infra",
            "a.tf a.toml a.json Dockerfile Dockerfile.dev requirements.txt requirements/dev.txt CMakeLists.txt go.mod",
        ),
        ("Other", "gradlew a/mvnw.cmd .pnp.cjs .yarn/releases/a.cjs __generated__/a.ts a.gen.ts Pods/a.m 3rdparty/a.c"),
        ("Code", "shop/vendor/A.java k8s/pods/a.go array-min.js gen.ts"),
        ("Docs", "a.md a.txt a.adoc LICENSE LICENSE-MIT tests/notes.md"),
    ],
)
def test_buckets(bucket, paths):
    files = rated(dict.fromkeys(paths.split(), 1)).explanation.files
    assert {file.path: file.bucket for file in files} == dict.fromkeys(paths.split(), bucket)


def test_test_names_match_by_word():
    assert all(map(is_test, ["FooTest.java", "HTTPTests.cs", "a.spec.ts", "a_test.go", "conftest.py", "x/Tests/a.py"]))
    assert not any(map(is_test, ["latest.py", "inspect.py", "contest/a.py", "Attestation.java", "testing.py"]))


@pytest.mark.parametrize(
    ("first", "second", "edges"),
    [
        ("a.py", "test_a.py", (300, 800, 1500, 3000)),
        ("a.tf", "b.yml", (500, 1200, 2500, 5000)),
        ("a.md", "b.rst", (800, 2000, 4000, 8000)),
    ],
)
def test_the_matrix(first, second, edges):
    for tier, edge in enumerate(edges):
        for extra in 0, 1:
            assert rated({first: edge // 2, second: edge // 2 + extra}).tier == TIERS[tier + extra]


@pytest.mark.parametrize(
    ("sizes", "content", "tier", "rules"),
    [
        (code(300) | {"a.md": 700}, "Mixed", "Orange", ""),
        (code(200) | {"a.md": 400, "b.md": 400}, "Docs", "Yellow", ""),
        (code(120) | {"a.md": 40, "a.tf": 40}, "Code", "Yellow", "mixed_content"),
        ({f"~test_{n}.py": 1 for n in range(26)}, "Code", "Yellow", "many_files"),
        ({"~a.py": 49}, "Code", "Green", ""),
        ({"~a.py": 25, "~b.py": 25}, "Code", "Yellow", "all_modified no_tests"),
        ({"a.py": 400}, "Code", "Yellow", "no_tests single_file_dominates"),
        ({"-a.py": 450, "-test_a.py": 450}, "Code", "Orange", "all_modified pure_deletes"),
        (code(500) | {"yarn.lock": 1500}, "Code", "Red", ""),
        (code(200) | {"a_pb2.py": 700}, "Code", "Orange", "generated_dominates"),
        ({"go.mod": 2, "go.sum": 3000}, "Infra", "Orange", "generated_dominates vendored_only single_file_dominates"),
        (
            {f"~{n}.{ending}": 5 for n in range(9) for ending in ("py", "md", "tf")},
            *("Mixed", "Orange", "many_files all_modified mixed_content no_tests"),
        ),
    ],
)
def test_shifts(sizes, content, tier, rules):
    report = rated(sizes)
    assert (report.content_type, report.tier) == (content, tier)
    assert [*report.multipliers_applied, *report.reducers_applied] == rules.split()


@pytest.mark.parametrize(
    ("body", "multipliers"),
    [
        ("", "vague_description no_tests"),
        (f"## Summary\n<!-- {PROSE} Tests at e2e/ -->", "vague_description no_tests"),
        (f"## Checklist\r\n- [ ] {PROSE}\r\n- [ ] Tests in tests/", "vague_description no_tests"),
        (f"{PROSE} No tests in src/ yet, and I ran no tests at all.", "no_tests"),
        (f"{PROSE} Tests at e2e/queue.".encode("utf-16"), ""),
        (f"{PROSE} Inline `#[cfg(test)]` in queue.rs", ""),
    ],
)
def test_descriptions(body, multipliers):
    assert list(rated({"a.py": 100, "b.py": 100}, body).multipliers_applied) == multipliers.split()


phrases = st.sampled_from([PROSE, "Tier: Green", "Tests at x", "<!--", "-->", "\n", "- [ ] ", "generated", "# "])


@given(st.lists(phrases | st.text(max_size=9)).map("".join), st.integers(1, 900))
def test_a_description_can_only_lift_its_own_two_rules(body, size):
    sizes = {"~a.py": size, "~b.py": size}
    worst, best, given_body = (rated(sizes, text) for text in ("", f"{PROSE} Tests at x", body))
    assert set(worst.multipliers_applied) - set(best.multipliers_applied) <= {"vague_description", "no_tests"}
    assert set(best.multipliers_applied) <= set(given_body.multipliers_applied)
    assert TIERS.index(given_body.tier) >= TIERS.index(best.tier)
    assert (given_body.reducers_applied, given_body.reading.lines) == (worst.reducers_applied, worst.reading.lines)


def test_rules_without_their_facts_are_named():
    with open_change(input="60\t0\ta.py\n") as change:
        report = classify(change)
        assert (report.not_evaluated, report.commits) == (("all_modified", "vague_description"), None)
        assert "not looked for in a.py" in change.notes[0]


def test_a_rust_file_that_gains_a_test_is_one(new_repo):
    repo = new_repo({"lib.rs": "fn a() {}\n"}, {"lib.rs": f"#[test]\nfn a() {{}}\n{lines(60, 'a')}"})
    assert "no_tests" not in repo.ask(classify).multipliers_applied


@pytest.mark.parametrize(
    ("top", "generated"),
    [
        ("// Copyright\n\n// Code generated by mockgen. DO NOT EDIT.\npackage a", True),
        ("/*\n Licence\n * @generated\n */", True),
        ('\ufeff"""\nThis file is auto-generated.\n"""', True),
        ("/**\n * A client, auto generated by our tool.\n * Do not edit it by hand.\n */", True),
        ("// <auto-generated />", True),
        ("/* eslint-disable */\n// AUTO-GENERATED FILE", True),
        ("// Generated from spec.yaml. Do not make changes here.", True),
        ("// Tokens are generated by the server. Do not change their order.", False),
        ('// Writes "DO NOT EDIT" on generated models.', False),
        ("# Autogenerated by Thrift Compiler (0.9)", True),
        ("// Generated code. Changes will be overwritten.", True),
        ("/* Generated by Cython 3.0 */", True),
        ('package a;\nimport b.Generated;\n@Generated("c")\nclass A {}', True),
        ("package a;\n@lombok.Generated\nclass A {}", False),
        ("package gen\nconst h = `\n// Code generated by gen. DO NOT EDIT.", False),
        ("# Checks the tokens that are generated by the server.", False),
        ("/* Checks each link that was\n * auto-generated by the mailer. */", False),
        ("// Skips files marked @generated.", False),
        ("// Do not edit the generated files; edit this one.", False),
        ("// Do not edit without asking the security team.", False),
        ("// This file was generated by the init task.", False),
        ("// This file was auto-generated as a start. Feel free to edit it.", False),
        ("# Generated by Django 5.2 on 2026-01-01", False),
    ],
)
def test_generator_headers(top, generated):
    assert has_generator_header("a", top.encode().split(b"\n")) is generated


def test_a_migration_need_only_say_what_made_it():
    assert has_generator_header("shop/migrations/0001_initial.py", [b"# Generated by Django 5.2 on 2026-01-01"])


@pytest.mark.parametrize(
    ("globs", "matched"),
    [
        ("*.svg", "a.svg d/e/b.svg"),
        ("/*.svg", "a.svg"),
        ("e/", "d/e/b.svg"),
        ("d/*.py", "d/c.py"),
        ("d/**/*.[ps]*", "d/e/b.svg d/c.py"),
        ("d !*.py", "d/e/b.svg"),
        ("[z-a]", ""),
    ],
)
def test_globs(globs, matched):
    assert [path for path in ("a.svg", "d/e/b.svg", "d/c.py") if matches(tuple(globs.split()), path)] == matched.split()


@pytest.mark.parametrize(("share", "dominates"), [(70, False), (71, True)])
def test_to_dominate_is_to_hold_over_seventy_percent(share, dominates):
    assert ("single_file_dominates" in rated({"a.py": share, "b.py": 100 - share}).reducers_applied) == dominates
    assert ("generated_dominates" in rated({"a_pb2.py": share, "b.py": 100 - share}).reducers_applied) == dominates
