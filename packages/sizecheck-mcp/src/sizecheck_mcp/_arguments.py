"""The tools' arguments. Each annotation is what an agent is told of one."""

from typing import Annotated, Literal

from attrs import frozen

_Root = Annotated[str | None, "The repository's folder. Default: the server's own"]
_Limit = Annotated[int | None, "The most entries in a list. Default: what fits in about 2,000 tokens"]
_Exclude = Annotated[tuple[str, ...] | None, "Globs for files that need no reading"]
_Body = Annotated[str | None, "The change's description"]


@frozen(kw_only=True)
class Change:
    root: _Root = None
    base: Annotated[str | None, "Take the commits since the merge base with this ref"] = None
    head: Annotated[str | None, "Where those commits end. Default: HEAD"] = None
    since: Annotated[str | None, "Take everything from the merge base with this ref to the working tree"] = None
    staged: Annotated[bool, "Take what is staged"] = False
    pr: Annotated[str | int | None, "Take a GitHub pull request: its number, owner/repo#N or its URL"] = None
    reviewed: Annotated[str | None, "Take only what is new since this commit was reviewed, even after a rebase"] = None
    path: Annotated[tuple[str, ...] | None, "Globs for the files to report on. Default: all"] = None
    exclude: _Exclude = None


@frozen(kw_only=True)
class Read(Change):
    page: Annotated[int, "From 1"] = 1
    all: Annotated[bool, "Add the lines that are set aside"] = False


@frozen(kw_only=True)
class Listing(Change):
    limit: _Limit = None


@frozen(kw_only=True)
class Classify(Listing):
    body: _Body = None
    explain: Annotated[bool, "Add each rule that applied, and each file's bucket"] = False


@frozen(kw_only=True)
class Risk(Listing):
    depth: Annotated[int, "Hops of dependents to list"] = 2


@frozen(kw_only=True)
class Tests(Listing):
    top: Annotated[int | None, "Keep the first so many, and make the commands for those"] = None
    always_run: Annotated[tuple[str, ...] | None, "Globs for tests to select whatever changed"] = None
    on_incomplete: Annotated[
        Literal["all", "fail", "ignore"], "all adds whole suites for what cannot be followed; fail fills `gate`"
    ] = "ignore"
    skip_suite: Annotated[tuple[str, ...] | None, "Suites to leave out"] = None
    shard: Annotated[str | None, "I/N: keep the Ith of N parts"] = None
    timings: Annotated[tuple[str, ...] | None, "JUnit XML files, from `root`"] = None
    budget: Annotated[str | None, "Keep the likeliest that fit in 90s, or 10m, by `timings`"] = None
    coverage: Annotated[str | None, "A per-test coverage file, from `root`"] = None
    coverage_at: Annotated[str | None, "Where that was recorded. Default: the base"] = None


@frozen(kw_only=True)
class Split(Listing):
    body: _Body = None
    max_lines: Annotated[int | None, "Lines to read in a part. Default: what is rated Orange"] = None
    max_parts: Annotated[int, "Parts in a plan"] = 3
    count_all: Annotated[bool, "Judge by every line, not only those to read"] = False


@frozen(kw_only=True)
class Plan(Split):
    plan: Annotated[str | None, "B for the second plan, or the JSON of an edited one to check and measure"] = None


@frozen(kw_only=True)
class Check(Split):
    fail_on: Annotated[
        tuple[str, ...] | None, "Limits to list in `gate`, such as broken, sensitive, red, size:huge or risk:high"
    ] = None


@frozen(kw_only=True)
class Uses:
    name: Annotated[str, "A definition, such as Cart.total; a file's path; or PATH:NAME"]
    root: _Root = None
    head: Annotated[str | None, "Read this commit. Default: the working tree"] = None
    limit: _Limit = None


@frozen(kw_only=True)
class History:
    root: _Root = None
    base: Annotated[str | None, "The branch whose changes to size"] = None
    head: Annotated[str | None, "The branch to place among them"] = None
    last: Annotated[int, "How many"] = 200
    exclude: _Exclude = None
    limit: _Limit = None
