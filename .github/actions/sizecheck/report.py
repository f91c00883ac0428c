"""The action's work: fetch enough history, run sizecheck, and publish what it says."""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

MARKER = "<!-- sizecheck -->"
LABELS = ("size/small", "size/medium", "size/large", "size/huge")
HISTORY = 2000  # commits: as many as the ranking of tests reads
GATE_REACHED = 3
MOST_ANNOTATIONS = 10  # GitHub shows no more errors from one step
MOST_SHARDS = 256  # GitHub starts no more jobs from one matrix
SERVER = os.environ.get("GITHUB_SERVER_URL", "https://github.com")


def git(*arguments: str, environment: dict[str, str] | None = None) -> str | None:
    done = subprocess.run(["git", *arguments], env=os.environ | (environment or {}), stdout=subprocess.PIPE, text=True)
    return None if done.returncode else done.stdout.strip()


def commit(ref: str) -> str | None:
    return git("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")


def fetch(*arguments: str) -> None:
    login = {}
    # With `persist-credentials: false`, the checkout leaves no token behind.
    if (token := os.environ.get("GH_TOKEN")) and not git("config", "--get-regexp", r"^http\..*extraheader$"):
        header = "AUTHORIZATION: basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()
        login = {
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"http.{SERVER}/.extraheader",
            "GIT_CONFIG_VALUE_0": header,
        }
    if git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *arguments, environment=login) is None:
        sys.exit("The history could not be fetched. Give the job `contents: read`, or check out with `fetch-depth: 0`.")


def choose_change(event: dict[str, Any]) -> tuple[str, str]:
    """The base and the head, with the history between and below them."""
    pull, head = event.get("pull_request"), commit("HEAD")
    if not head:
        sys.exit("There is no repository here. Run actions/checkout first.")
    is_shallow = git("rev-parse", "--is-shallow-repository") == "true"
    depth = [f"--depth={HISTORY}"] if is_shallow else []
    if is_shallow:
        fetch(*depth, "origin", head)
    base = os.environ.get("INPUT_BASE")
    if pull and commit("HEAD^2") == pull["head"]["sha"]:  # GitHub's trial merge
        base = base or commit("HEAD^1")
    if pull:
        base, head = base or pull["base"]["sha"], pull["head"]["sha"]
    before = event.get("merge_group", {}).get("base_sha") or event.get("before", "")
    base = base or (before if before.strip("0") else event.get("repository", {}).get("default_branch", "HEAD^"))
    ends = []
    for ref in (base, head):
        if not commit(ref):
            fetch(*depth, "origin", "--", ref.removeprefix("origin/"))
        ends.append(commit(ref) or commit("FETCH_HEAD") or ref)
    if is_shallow and int(git("rev-list", "--count", f"{ends[0]}...{ends[1]}") or HISTORY) >= HISTORY // 2:
        fetch("--unshallow" if git("rev-parse", "--is-shallow-repository") == "true" else "--quiet", "origin", *ends)
    return ends[0], ends[1]


def sizecheck(arguments: list[str], form: str, body: str) -> str:
    command = [sys.executable, "-I", "-X", "utf8", "-m", "sizecheck_cli", *arguments, "--format", form]
    errors = None if form == "json" else subprocess.DEVNULL  # said once is enough
    done = subprocess.run(command, input=body.encode(errors="replace"), stdout=subprocess.PIPE, stderr=errors)
    if done.returncode not in (0, GATE_REACHED):
        sys.exit(done.returncode)
    return done.stdout.decode()


def matrix_outputs(base: str, head: str) -> dict[str, str]:
    """For the jobs that run the tests. They check out the trial merge, which may have more of them than the head."""
    most = os.environ.get("INPUT_SHARDS", "").strip() or "1"
    if not most.isdecimal() or not 1 <= int(most) <= MOST_SHARDS:
        sys.exit(f"The input `shards` must be a number from 1 to {MOST_SHARDS}.")
    tested = head if git("merge-base", "--is-ancestor", head, "HEAD") is None else "HEAD"
    tests = json.loads(sizecheck(["tests", f"--base={base}", f"--head={tested}", "--on-incomplete=all"], "json", ""))
    count = min(int(most), len(tests["tests"]))
    if tests["gate"]:  # a job has to start, so that it can fail
        count = max(count, 1)
    outputs = {
        "has-tests": count > 0,
        "shards": [f"{number}/{count}" for number in range(1, count + 1)],
        "modules": tests["modules"],
        "complete": tests["complete"],
    }
    return {name: json.dumps(value) for name, value in outputs.items()}


def api(method: str, endpoint: str, body: object = None) -> Any:
    command = ["gh", "api", "--hostname", urlsplit(SERVER).netloc, "--method", method, endpoint]
    environment = os.environ | {"GH_ENTERPRISE_TOKEN": os.environ.get("GH_TOKEN", "")}
    request = ["--input", "-"] if body else []
    done = subprocess.run(
        [*command, *request],
        input=json.dumps(body).encode(),
        env=environment,
        capture_output=True,
        timeout=60,
        check=True,
    )
    return json.loads(done.stdout or "null")


def listing(endpoint: str) -> list[Any]:
    items: list[Any] = []
    while len(items) % 100 == 0 and (page := api("GET", f"{endpoint}?per_page=100&page={len(items) // 100 + 1}")):
        items += page
    return items


def is_ours(comment: dict[str, Any]) -> bool:
    """Anyone can copy the marker. An app's token writes as a bot, and a person's as that person."""
    if not (comment.get("body") or "").startswith(MARKER):
        return False
    try:
        return bool(comment["user"]["type"] == "Bot" or comment["user"]["login"] == api("GET", "user")["login"])
    except subprocess.CalledProcessError:
        return False


def keep_comment(issues: str, number: int, markdown: str) -> None:
    body = {"body": f"{MARKER}\n{markdown}"}
    if earlier := next(filter(is_ours, listing(f"{issues}/{number}/comments")), None):
        api("PATCH", f"{issues}/comments/{earlier['id']}", body)
    else:
        api("POST", f"{issues}/{number}/comments", body)


def keep_label(issues: str, number: int, label: str) -> None:
    present = [found["name"] for found in listing(f"{issues}/{number}/labels") if found["name"] in LABELS]
    if label not in present:
        api("POST", f"{issues}/{number}/labels", {"labels": [label]})
    for stale in set(present) - {label}:
        api("DELETE", f"{issues}/{number}/labels/{quote(stale, safe='')}")


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


def annotation(broken: dict[str, Any]) -> str:
    """A workflow command. Nothing in it from the change can end it, or start another."""

    def escaped(text: str, more: str = "") -> str:
        return "".join(f"%{ord(one):02X}" if one in f"%\r\n{more}" else one for one in text).replace("##[", "## [")

    return (
        f"::error file={escaped(broken['path'], ':,')},line={broken['line']},title=Broken::{escaped(broken['message'])}"
    )


def main() -> int:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    os.chdir(os.environ.get("INPUT_PATH") or ".")
    base, head = choose_change(event)
    pull = event.get("pull_request")
    limits = os.environ.get("INPUT_FAIL_ON", "").replace(",", " ").split()
    change, body = [f"--base={base}", f"--head={head}", *(["--body=-"] if pull else [])], (pull or {}).get("body") or ""
    check = ["check", *change, *(f"--fail-on={limit}" for limit in limits)]
    text, markdown = (sizecheck(check, form, body) for form in ("json", "markdown"))
    report, path = json.loads(text), Path(os.environ["RUNNER_TEMP"], "sizecheck.json")
    path.write_text(text, encoding="utf-8")
    outputs = {
        "verdict": report["verdict"],
        "broken": len(report["broken"]),
        "size": report["score"]["risk"],
        "tier": report["review"]["reading"]["tier"],
        "risk": report["risk"]["risk"]["level"],
        "risk-score": report["risk"]["risk"]["score"],
        "base": base,
        "report": path,
        **matrix_outputs(base, head),
    }
    if os.environ.get("INPUT_ARTIFACT"):
        outputs["page"] = Path(os.environ["RUNNER_TEMP"], "sizecheck.html")
        outputs["page"].write_text(sizecheck(["diff", *change], "html", body), encoding="utf-8")
    append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    append("GITHUB_STEP_SUMMARY", markdown)
    print(report["verdict"], *map(annotation, report["broken"][:MOST_ANNOTATIONS]), sep="\n")
    for name, keep, value in ("comment", keep_comment, markdown), ("label", keep_label, f"size/{outputs['size']}"):
        if pull and os.environ.get(f"INPUT_{name.upper()}", "").lower() == "true":
            try:
                keep(f"repos/{os.environ['GITHUB_REPOSITORY']}/issues", pull["number"], value)
            except (subprocess.SubprocessError, OSError):
                print(f"::notice::No {name} was set: that needs gh and `pull-requests: write`, which forks lack.")
    return GATE_REACHED if report["gate"] else 0


if __name__ == "__main__":
    sys.exit(main())
