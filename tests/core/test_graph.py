"""Which files depend on a changed one, in each language."""

import json

import pytest

from sizecheck_core import assess_risk

F = "def f():\n    return 1\n"
JS = "export function f() {\n  return 1;\n}\n"
GO = "package {}\n\nfunc F() int {{\n\treturn 1\n}}\n"
RS = "pub fn f() -> u32 {\n    1\n}\n"
JAVA = "package {};\npublic class {} {{\n  public static int f() {{ return 1; }}\n}}\n"


def crate(name, more=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'


def pom(name, *needs):
    dependencies = "".join(f"<dependency><artifactId>{need}</artifactId></dependency>" for need in needs)
    return f"<project><artifactId>{name}</artifactId><dependencies>{dependencies}</dependencies></project>"


# The first file is edited. Exactly the files with `yes` in their path, or marked `// yes`, depend on it directly.
CASES = {
    "python forms": {
        "src/p/m.py": F,
        "src/p/__init__.py": "",
        "src/p/yes1.py": "from . import m\n",
        "src/p/sub/yes2.py": "def g():\n    from ..m import (  # a comment)\n        f,\n    )\n",
        "yes3.py": "import os, \\\n  p.m as alias\n",
        "yes4.py": "import importlib\nimportlib.import_module('.m', package='p')\n",
        "yes5.py": "from importlib import import_module\ndef load(name):\n    import_module(f'p.{name}')\n",
        "yes6.py": "\ufefffrom p.m import *\r\n",
        "yes7.py": "# caf\xe9\nfrom p.m import f\n".encode("latin-1"),
        "yes8.py": "from p.m import f\n".encode("utf-16"),
        "yes9.py": "from p.m import f\nprint 'old', (\n",
        "text.py": '"""\nimport p.m\n"""\n# import p.m\nx = "from p import m"\n',
        "elsewhere.py": "import q.m\n",
    },
    "python projects": {
        "one/code/ns/m.py": F,
        "one/pyproject.toml": '[tool.setuptools.packages.find]\nwhere = ["code"]\n',
        "two/setup.py": "",
        "two/yes.py": "from ns.m import f\n",
        "three/pyproject.toml": "",
        "three/ns/m.py": F,
        "three/own.py": "from ns.m import f\n",
    },
    "python standard library": {
        "p/json.py": F,
        "p/__init__.py": "",
        "p/a.py": "import json\n",
        "p/yes.py": "from . import json\n",
    },
    "python package": {"p/__init__.py": F, "p/yes1.py": "", "yes2.py": "from p.yes1 import x\n", "pp.py": ""},
    "conftest": {"t/conftest.py": F, "t/a/test_yes.py": "def test(): pass\n", "tt/test_b.py": "def test(): pass\n"},
    "javascript forms": {
        "lib/m.ts": JS,
        "yes1.ts": "import type { f } from './lib/m.js'\n",
        "yes2.js": "const r = /[`'\"]/\nconst { f } = require('./lib/m')\n",
        "yes3.mjs": "export * as m from './lib/m'\n",
        "yes4.tsx": "const A = () => <b>it's</b>\nconst m = await import('./lib/m?raw')\n",
        "yes5.js": "import.meta.glob('./lib/*.{ts,js}')\n",
        "yes6.js": "const load = (name) => import(`./lib/${name}.ts`)\n",
        "yes7.vue": "<template>it's</template>\n<script setup lang=\"ts\">\nimport { f } from './lib/m'\n</script>\n",
        "text.js": "// import './lib/m'\nconst a = `import './lib/m'`\n",
        "text.svelte": "<!-- <script>import './lib/m'</script> -->\n",
    },
    "javascript index": {
        "lib/index.js": JS,
        "lib/a/yes1.js": "require('..')\n",
        "yes2.js": "import './lib'\n",
        "lib/b.js": "",
    },
    "tsconfig": {
        "src/m.ts": JS,
        "tsconfig.json": '{"extends": "./conf/base", /* why */ }',
        "conf/base.json": '{"compilerOptions": {"paths": {"@x/*": ["../no/*", "../src/*"], "core": ["../src/m"],}}}',
        "yes1.ts": "import { f } from '@x/m'\n",
        "yes2.ts": "import { f } from 'core'\n",
        "other/tsconfig.json": '{"extends": "./tsconfig.json"}',
        "other/a.ts": "import { f } from '@x/m'\n",
    },
    "workspace": {
        "a/src/entry.ts": JS,
        "a/package.json": json.dumps(
            {"name": "@s/one", "exports": {".": {"import": "./dist/entry.js"}}, "imports": {"#in": "./src/entry.ts"}}
        ),
        "a/yes1.ts": "import '#in'\n",
        "b/package.json": "{broken",
        "b/yes2.ts": "import { f } from '@s/one'\n",
        "b/a.ts": "import { f } from '@s/one/entry'\n",
    },
    "data": {
        "d/a.json": "1",
        "yes.js": "import a from './d/a.json' with { type: 'json' }\n",
        "d/a.js": "",
        "b.js": "import './d/a'",
    },
    "go": {
        "lib/x-y/m.go": GO.format("xy"),
        "lib/go.mod": "module h.test/lib/v2\n",
        "lib/x-y/yes1.go": "package xy\n\nvar V = F()\n",
        "lib/x-y/apart.go": "package xy\n\nvar W = 2 // F()\n",
        "app/go.mod": "module h.test/app\n",
        "app/yes2.go": 'package app\n\nimport "h.test/lib/v2/x-y"\n\nvar V = xy.F()\n',
        "app/a.go": 'package app\n\nimport "other.test/x-y"\n',
    },
    "go embed": {
        "a/t/x.txt": "1",
        "a/yes.go": "package a\n\n//go:embed t\nvar T embed.FS\n",
        "b/b.go": "package b\n\n//go:embed t\nvar T string\n",
    },
    "rust": {
        "one/src/a/m.rs": RS,
        "one/Cargo.toml": crate("the-one"),
        "one/src/lib.rs": "pub mod a;\nmod yes1;\n",
        "one/src/a.rs": "pub mod m; // yes\nmod yes2;\n",
        "one/src/yes1.rs": "use crate::{a::{self, m::f as g}};\n",
        "one/src/a/yes2.rs": "fn g() { super::m::f(); }\n",
        "two/Cargo.toml": crate("two", '[dependencies]\nrenamed = { package = "the-one", path = "../one" }\n'),
        "two/tests/yes3.rs": "use renamed::a::m::*;\n",
        "two/src/lib.rs": "// use renamed::a::m::f;\n",
        "three/Cargo.toml": crate("three"),
        "three/src/lib.rs": "use the_one::a::m::f;\n",
    },
    "rust include": {
        "t.txt": "1",
        "Cargo.toml": crate("a"),
        "src/lib.rs": "mod yes;",
        "src/yes.rs": 'const T: &str = include_str!("../t.txt");',
    },
    "java": {
        "one/src/main/java/p/M.java": JAVA.format("p", "M"),
        "one/pom.xml": pom("one"),
        "one/src/test/java/p/yes1.java": "package p;\nclass A { int v = M.f(); }",
        "one/src/main/java/p/Text.java": 'package p;\nclass Text { String s = "M"; /* M */ }',
        "two/pom.xml": pom("two", "one"),
        "two/src/main/java/q/yes2.java": "package q;\nimport p.*;\nclass B { M m; }",
        "two/src/main/java/q/yes3.java": "package q;\nimport static p.M.f;\nclass C { int v = f(); }",
        "two/src/main/java/q/yes4.java": "package q;\nclass D { int v = p.M.f(); }",
        "two/src/main/java/q/Other.java": "package q;\nimport p.*;\nimport r.M;\nclass Other { M m; }",
        "three/pom.xml": pom("three"),
        "three/src/main/java/p/M.java": JAVA.format("p", "M"),
        "three/src/main/java/p/Own.java": "package p;\nclass Own { M m; }",
    },
}


@pytest.mark.parametrize("deleted", [False, True], ids=["edited", "deleted"])
@pytest.mark.parametrize("name", CASES)
def test_direct_dependents(new_repo, name, deleted):
    files = CASES[name]
    path, text = next(iter(files.items()))
    wanted = {name for name, content in files.items() if "yes" in name or "// yes" in str(content)}
    repo = new_repo(files).write({path: None if deleted else text.replace("1", "2")})
    report = repo.ask(assess_risk, {"since": "HEAD"}, depth=1)
    assert {file.path for file in report.impacted.files if file.distance} == wanted


def test_hops_and_their_lines(new_repo):
    chain = {"a.py": F, "b.py": "\nimport a\n", "c.py": "import b\n", "d.py": "import c\nimport d\n"}
    repo = new_repo(chain, {"a.py": F.replace("1", "2")})
    near, far = repo.ask(assess_risk), repo.ask(assess_risk, depth=9)
    assert [(file.path, file.distance, [(via.from_, via.line) for via in file.via]) for file in far.impacted.files] == [
        ("a.py", 0, []),
        ("b.py", 1, [("a.py", 2)]),
        ("c.py", 2, [("b.py", 1)]),
        ("d.py", 3, [("c.py", 1)]),
    ]
    assert (near.impacted.files, near.risk) == (far.impacted.files[:3], far.risk)
