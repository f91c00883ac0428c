"""Which Ruby files are tests, and the commands that run just what was chosen in them."""

import re
import subprocess

import pytest

from sizecheck_core._internal.projects.build_system import Chosen
from support import require
from toolchains import described, output_of, sources_of

SPEC = 'RSpec.describe "a" do\n  it "works" do\n  end\nend\n'
TEST = "class ATest < Minitest::Test\n  def test_a\n  end\nend\n"
LOADER = ".each { |file| require File.expand_path(file) }"


def gemspec(name, *lines):
    settings = "".join(f"  s.{line}\n" for line in (f'name = "{name}"', 'version = "1"', *lines))
    return f'Gem::Specification.new do |s|\n{settings}  s.summary = "x"\n  s.authors = ["x"]\nend\n'


def says(word):
    return f'puts "<{word}>"'


def said(output):
    return " ".join(sorted(re.findall(r"<(\w+)>", output)))


def cases_of(sources, path):
    definitions = sources.tree.facts(path).definitions.values()
    return sorted("::".join(one.names) for one in definitions if sources.build(path).is_case(path, one))


PROJECTS = {
    "specs/Gemfile": 'gem "rspec"\n',
    "specs/.rspec": "--require spec_helper\n",
    "specs/Rakefile": 'RSpec::Core::RakeTask.new(:slow) { |t| t.pattern = "slow/*_check.rb" }\n',
    "specs/spec/spec_helper.rb": f'RSpec.shared_examples "a list" do\n  it {{ {says("size")} }}\nend\n',
    "specs/spec/cart_spec.rb": f"""RSpec.describe "Cart" do
  it "adds" do
    {says("adds")}
  end
  it(
    "is long"
  ) do
    {says("long")}
  end
  context "when empty" do
    it {{ {says("untitled")} }}
    it_behaves_like "a list"
  end
  it "adds" do
    {says("again")}
  end
end
""",
    "specs/spec/tax_spec.rb": f'describe "Tax" do\n  it("works") {{ {says("tax")} }}\nend\n',
    "specs/packs/a/spec/a_spec.rb": f'describe "Pack" do\n  it("works") {{ {says("pack")} }}\nend\n',
    "specs/slow/a_check.rb": f'describe "Slow" do\n  it("works") {{ {says("slow")} }}\nend\n',
    "mini/Gemfile": 'gem "minitest"\ngem "rake"\n',
    "mini/Rakefile": 'require "rake/testtask"\n\nRake::TestTask.new do |t|\n  t.libs << "test" << "extra"\n'
    '  t.pattern = "test/*_test.rb"\nend\n',
    "mini/extra/helper.rb": 'require "minitest/autorun"\n',
    "mini/test/cart_test.rb": f"""require "helper"

module Sized
  def test_size
    {says("size")}
  end
end

class CartTest < Minitest::Test
  include Sized

  def test_add
    {says("add")}
  end

  def test_add_twice
    {says("twice")}
  end
end
""",
    "mini/test/tax_test.rb": f"""require "helper"

describe "Tax" do
  it "is 5% (or so) / naïve" do
    {says("rate")}
  end

  it "rounds #{{1}}" do
    {says("rounds")}
  end
end
""",
    "unit/test/tc_a.rb": f"""require "test/unit"

class ATest < Test::Unit::TestCase
  test "adds up" do
    {says("adds")}
  end

  def test_other
    {says("other")}
  end
end
""",
    "unit/Gemfile": 'gem "test-unit"\n',
    "unit/test/tc_b.rb": f'require "test/unit"\nclass B < Test::Unit::TestCase\n  def test_b; {says("b")} end\nend\n',
    "task/task.gemspec": gemspec("task"),
    "task/Rakefile": 'require "minitest/test_task"\nMinitest::TestTask.create\n',
    "task/test/a_test.rb": f"class ATest < Minitest::Test\n  def test_a() {says('a')} end\nend\n",
    "app/Gemfile": 'gem "railties"\n',
    "app/bin/rails": '#!/usr/bin/env ruby\nAPP_PATH = File.expand_path("../config/application", __dir__)\n'
    'require "bundler/setup"\nrequire "rails/commands"\n',
    "app/config/application.rb": 'require "rails"\nrequire "action_controller/railtie"\n'
    'require "rails/test_unit/railtie"\nclass App < Rails::Application\n  config.eager_load = false\nend\n',
    "app/config/initializers/money.rb": "",
    "app/config/environments/production.rb": "",
    "app/app/models/ab_test.rb": "class AbTest < Base\nend\n",
    "app/test/test_helper.rb": 'require_relative "../config/application"\nApp.initialize!\nrequire "rails/test_help"\n',
    "app/test/bill_test.rb": f"""require "test_helper"

class BillTest < ActiveSupport::TestCase
  test "adds  up" do
    {says("adds")}
  end

  test "rounds" do
    {says("rounds")}
  end
end
""",
    "app/test/system/shop_test.rb": 'require "test_helper"\nclass ShopTest < ActiveSupport::TestCase\n'
    f'  test("opens") {{ {says("opens")} }}\nend\n',
}


@pytest.fixture(scope="module")
def projects(new_repo):
    repo = new_repo({}, PROJECTS)
    (repo.path / "app/bin/rails").chmod(0o755)
    with sources_of(repo) as sources:
        yield repo, sources


def run(repo, runner, argv):
    require("bundle")
    done = subprocess.run(argv, cwd=repo.path / runner.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return said(done.stdout)


@pytest.mark.tools
@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        (["specs/spec/cart_spec.rb", '"Cart"::"adds"'], "adds again"),
        (["specs/spec/cart_spec.rb", '"Cart"::"when empty"'], "size untitled"),
        (["specs/spec/cart_spec.rb", '"Cart"::"is long"'], "adds long"),
        (["mini/test/cart_test.rb", "CartTest::test_add"], "add"),
        (["mini/test/tax_test.rb", '"Tax"::"is 5% (or so) / naïve"'], "rate"),
        (["unit/test/tc_a.rb", 'ATest::"adds up"'], "adds"),
        (["task/test/a_test.rb"], "a"),
    ],
)
def test_a_command_runs_what_was_chosen(projects, chosen, expected):
    """A heading over several lines also runs the example before it."""
    assert said(output_of(*projects, *chosen)) == expected


@pytest.mark.tools
@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({"specs/spec/cart_spec.rb": ('"Cart"', '"adds"'), "specs/spec/tax_spec.rb": None}, "adds again tax"),
        (
            {"mini/test/cart_test.rb": ("CartTest", "test_add"), "mini/test/tax_test.rb": None},
            "add rate rounds size twice",
        ),
        ({"unit/test/tc_a.rb": ("ATest", "test_other"), "unit/test/tc_b.rb": ("B", "test_b")}, "b other"),
        ({"app/test/bill_test.rb": ("BillTest", '"adds  up"')}, "adds"),
    ],
)
def test_every_file_of_a_command_runs(projects, chosen, expected):
    """One file's filter does not hide the tests of another."""
    repo, sources = projects
    tests = [Chosen(path, case and (case,)) for path, case in chosen.items()]
    (runner,) = {runner for test in tests for runner in sources.runners(test)}
    assert run(repo, runner, runner.some(tests)) == expected


@pytest.mark.tools
@pytest.mark.parametrize(
    ("path", "suite", "expected"),
    [
        ("specs/spec/tax_spec.rb", "default", "adds again long size tax untitled"),
        ("specs/packs/a/spec/a_spec.rb", "packs/a/spec", "pack"),
        ("specs/slow/a_check.rb", "slow", "slow"),
        ("mini/test/tax_test.rb", "default", "add rate rounds size twice"),
        ("unit/test/tc_a.rb", "default", "adds b other"),
        ("app/test/bill_test.rb", "default", "adds rounds"),
        ("app/test/system/shop_test.rb", "system", "opens"),
    ],
)
def test_a_whole_suite_runs_its_files(projects, path, suite, expected):
    """What the usual command leaves out has a suite of its own."""
    repo, sources = projects
    (runner,) = sources.runners(Chosen(path))
    assert (runner.suite, run(repo, runner, runner.whole)) == (suite, expected)


def test_a_case_is_what_a_command_can_name(projects):
    """Minitest's groups are not, nor its computed titles and the tests of a module."""
    _, sources = projects
    assert cases_of(sources, "specs/spec/cart_spec.rb") == [
        '"Cart"',
        *(f'"Cart"::"{title}"' for title in ("adds", "is long", "when empty")),
    ]
    assert cases_of(sources, "mini/test/cart_test.rb") == ["CartTest::test_add", "CartTest::test_add_twice"]
    assert cases_of(sources, "mini/test/tax_test.rb") == ['"Tax"::"is 5% (or so) / naïve"']


def test_helpers_and_bare_bases_are_no_tests(new_repo):
    """A class counts if it has tests, or may get them from a base, a module or a macro."""
    tests = {
        "test/own_test.rb": TEST,
        "test/heir_test.rb": "class HeirTest < BaseTest\nend\n",
        "test/mixed_test.rb": "class MixedTest < Minitest::Test\r\n\r\n    include Shared\r\nend\r\n",
        "test/made_test.rb": "module A\n  Class.new(Minitest::Test) { include Shared }\nend\n",
        "test/spec_old.rb": 'describe "a" do\nend\n',
        "test/script_test.rb": "raise unless 1 == 1\n",
        "lib/beside_test.rb": f'require "minitest/autorun"\n{TEST}',
    }
    others = {
        "test/base_test.rb": "class BaseTest < Minitest::Test\n  def setup\n    start\n  end\nend\n",
        "test/empty_test.rb": 'class EmptyTest < ActiveSupport::TestCase\n  # test "the truth" do\n  # end\nend\n',
        "test/shared_test.rb": "module Shared\n  def test_a\n  end\nend\n",
        "test/test_helper.rb": "class Minitest::Test < Base\n  include Helpers\nend\n",
        "test/site/test_mailer.rb": "class TestMailer < Mailer\n  layout :a\nend\n",
        "lib/kit/test/kit_test.rb": "class KitTestDriver < TestDriver\nend\n",
        "test/fixtures/a_test.rb": TEST,
        "spec/shared_spec.rb": 'RSpec.shared_examples "a" do\n  it "works"\nend\n',
        "spec/fixtures/gem/a.gemspec": "",
        "spec/fixtures/gem/spec/a_spec.rb": SPEC,
        "vendor/bundle/a/test/a_test.rb": TEST,
        "lib/generators/templates/a_spec.rb": SPEC,
        "app/models/ab_test.rb": "class AbTest < Base\nend\n",
    }
    with sources_of(new_repo({}, tests | others)) as sources:
        assert sources.tests == set(tests)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--color", "checks/c_spec spec/a_spec spec/slow/b_spec"),
        ("\ufeff--pattern '**/*_check.rb'\r\n", "spec/d_check"),
        ("-P 'spec/*_spec.rb, spec/*_check.rb'", "spec/a_spec spec/d_check"),
        ("# It's slow.\n--exclude-pattern=spec/{slow,x}/**/*_spec.rb", "checks/c_spec spec/a_spec"),
        ("--default-path ./checks/\n--exclude-pattern **/[ab]_spec.rb", "checks/c_spec"),
    ],
)
def test_rspec_options_say_which_files_are_tests(new_repo, options, expected):
    """A pattern counts from the default path or from the project's folder."""
    files = {f"{name}.rb": SPEC for name in ("spec/a_spec", "spec/slow/b_spec", "checks/c_spec", "spec/d_check")}
    with sources_of(new_repo({}, files | {".rspec": options})) as sources:
        assert sorted(sources.tests) == [f"{name}.rb" for name in expected.split()]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Gemfile": "gem 'rspec-rails'"}, "bundle exec rspec"),
        ({"gems.rb": "gemspec", "a.gemspec": gemspec("a", "add_development_dependency 'rspec'")}, "bundle exec rspec"),
        ({"Gemfile": "gem 'kit'", "Gemfile.lock": "GEM\n  specs:\n    rspec-core (3.12.0)\n"}, "bundle exec rspec"),
        ({"Gemfile": "eval_gemfile 'more'", ".rspec": ""}, "bundle exec rspec"),
        ({"Gemfile": "# gem 'rspec'\ngem 'rubocop-rspec'", ".rspec": ""}, "rspec"),
        ({"Gemfile": "gem 'minitest'"}, "bundle exec ruby -Ilib -Ispec"),
        ({}, "ruby -Ilib -Ispec"),
    ],
)
def test_the_bundle_is_used_if_it_has_the_runner(new_repo, files, expected):
    """And a spec is Minitest's unless something shows RSpec."""
    with sources_of(new_repo({}, files | {"spec/a_spec.rb": 'describe "a" do\nend\n'})) as sources:
        assert described(sources, "spec/a_spec.rb") == [f"default: {expected} spec/a_spec.rb"]


@pytest.mark.parametrize(
    ("rakefile", "expected"),
    [
        ("Rake::TestTask.new(:units) { |t| t.test_files = FileList['test/{a,b}/*.rb'] }", "rake units"),
        ("Rake::TestTask.new test: :compile do |t|\r\n  t.pattern = %w[\r\n  test/a/*.rb\r\n]\r\nend", "rake test"),
        (
            "namespace :x do\n  Rake::TestTask.new do |t|\n    t.pattern = 'test/a/*.rb' # 'old'\n"
            "    t.ruby_opts = %w[-r boot -Iext]\n  end\nend",
            f"ruby -Ilib -Itest -Iext -e require %q(boot); Dir.glob(ARGV.shift(1)){LOADER} test/a/*.rb",
        ),
    ],
)
def test_a_rake_task_gives_the_whole_suite(new_repo, rakefile, expected):
    """Its files are loaded without Rake if its full name cannot be told."""
    with sources_of(new_repo({}, {"Rakefile": rakefile, "test/a/cart.rb": TEST})) as sources:
        assert [" ".join(runner.whole) for runner in sources.runners(Chosen("test/a/cart.rb"))] == [expected]


def test_what_is_loaded_for_every_test(projects):
    """Rails loads its configuration, but not the application's code nor another environment's."""
    _, sources = projects
    build = sources.build("app/test/bill_test.rb")
    assert build.loaded_for("app/test/bill_test.rb") == [
        "app/config/application.rb",
        "app/config/initializers/money.rb",
    ]
    assert build.loaded_for("specs/spec/tax_spec.rb") == ["specs/.rspec", "specs/spec/spec_helper.rb"]


def test_gems_in_one_repository_find_each_other(new_repo):
    """Code that is only called gems.rb makes no project."""
    files = {
        "Gemfile": 'gem "core", path: "core"\n',
        "core/core.gemspec": gemspec("core", "require_paths = %w[src]"),
        "core/src/gems.rb": "module Gems\nend\n",
        "web/Gemfile": "gemspec\n",
        "web/web.gemspec": gemspec("web", 'add_dependency "core"'),
        "web/.rspec": "-I extra:/outside\n",
        "web/spec/a_spec.rb": SPEC,
    }
    with sources_of(new_repo({}, files)) as sources:
        build = sources.build("web/spec/a_spec.rb")
        needs = {root: build.project(root).depends_on for root in build.roots()}
        assert needs == {"": {"core/"}, "core/": {""}, "web/": {"core/"}}
        folders = ["web/lib/", "web/extra/", "web/spec/", "web/test/", "core/src/", "core/lib/"]
        assert build.load_path("web/spec/a_spec.rb") == folders
        assert not build.is_build_file("core/src/gems.rb")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".rspec", "--pattern 'spec"),
        (".rspec", "--require <%= ENV['HELPER'] %>"),
        ("Gemfile", "<<<<<<< HEAD\ngem 'a'\n=======\n>>>>>>> b\n"),
        ("a.gemspec", "Gem::Specification.new do |s|\n  s.name = (\n"),
        ("Rakefile", "Rake::TestTask.new do |t|\n  t.pattern = [\n"),
    ],
)
def test_unreadable_settings_are_named(new_repo, path, text):
    """The defaults stand in for them."""
    with sources_of(new_repo({}, {path: text, "spec/a_spec.rb": SPEC})) as sources:
        assert sources.build("spec/a_spec.rb").unreadable_manifests("") == [path]
        assert sources.tests == {"spec/a_spec.rb"}
