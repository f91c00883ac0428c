"""What a client gets for a tool that does not exist and for a bug of ours, and how the server ends."""

import json
import os
import shutil
import signal
import subprocess

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from sizecheck_mcp import __version__
from sizecheck_mcp._bugs import explained
from support import SCRIPTS, Lingerer, posix_only, wait_until


def test_an_unknown_tool_is_a_protocol_error_and_a_bug_is_one_message(new_repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import heapq\nheapq.nsmallest = None\n")  # the size score calls it
    server = StdioServerParameters(
        command=str(SCRIPTS / "sizecheck-mcp"), env=os.environ | {"PYTHONPATH": str(tmp_path)}
    )
    repo = new_repo({"a.txt": "1\n"}, {"a.txt": "2\n"})

    async def conversation():
        async with Client(server) as client:
            with pytest.raises(MCPError, match="nope") as unknown:
                await client.call_tool("nope", {})
            in_server = await client.call_tool(
                "score_blast_radius", {"files": [{"path": "a", "added": 1, "deleted": 0}]}
            )
            in_worker = await client.call_tool("check_change", {"root": str(repo.path)})
            return unknown.value.code, in_server, in_worker

    code, *answers = anyio.run(conversation)
    assert code == -32602
    for answer in answers:
        assert answer.is_error
        assert f"a bug in sizecheck-mcp {__version__}" in answer.content[0].text
        assert "SIZECHECK_TRACEBACK=1" in answer.content[0].text


@pytest.mark.parametrize(("wanted", "log"), [("", ""), ("1", "KeyError: 'x'\n")])
def test_a_bug_is_logged_on_request(monkeypatch, capsys, wanted, log):
    monkeypatch.setenv("SIZECHECK_TRACEBACK", wanted)
    explained(KeyError("x"))
    assert capsys.readouterr() == ("", log)


def test_a_bug_at_the_start_is_one_message(tmp_path):
    (tmp_path / "anyio.py").write_text("raise KeyError('x')\n")
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([SCRIPTS / "sizecheck-mcp"], input=b"", env=env, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
    assert f"a bug in sizecheck-mcp {__version__}".encode() in done.stderr


def opening_and_call(root):
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "check_change", "arguments": {"root": str(root)}}},
    ]
    return "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages).encode()


@posix_only
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("sizecheck mcp", "SIGTERM"),
        ("sizecheck-mcp", "SIGHUP"),
        ("sizecheck-mcp", "SIGINT"),
        ("sizecheck-mcp", "SIGKILL"),
    ],
)
def test_a_call_ends_with_the_server_and_cleans_up(new_repo, tmp_path, command, name):
    repo, stuck, temp = new_repo({"a.txt": "1\n"}), Lingerer(tmp_path), tmp_path / "temp"
    temp.mkdir()
    git = f'#!/bin/sh\ncase "$*" in *diff-index*) {stuck.itself};; esac\nexec {shutil.which("git")} "$@"\n'
    (tmp_path / "git").write_text(git)
    (tmp_path / "git").chmod(0o755)
    env = os.environ | {"TMPDIR": str(temp), "PATH": f"{tmp_path}:{SCRIPTS}:{os.environ['PATH']}"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command.split(), env=env, **pipes) as server:
        server.stdin.write(opening_and_call(repo.path))
        server.stdin.flush()
        wait_until(stuck.started)
        server.send_signal(signal.Signals[name])
        assert server.wait() in (128 + signal.Signals[name], -signal.SIGKILL)
        assert server.stderr.read() == b""  # to its end, which comes when the call's process has gone too
    assert (stuck.is_running(), os.listdir(temp)) == (False, [])


@posix_only
@pytest.mark.parametrize("command", ["sizecheck-mcp <&-", "sizecheck-mcp >&-", "sizecheck mcp <&-"])
def test_a_closed_stream_is_one_message(command):
    done = subprocess.run(f"'{SCRIPTS}'/{command}", shell=True, input=b"", capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n"), b"is closed" in done.stderr) == (1, 1, True)


@posix_only
def test_a_client_that_stops_listening_ends_the_server_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command, request = [SCRIPTS / "sizecheck-mcp"], opening_and_call(tmp_path)
    done = subprocess.run(command, input=request, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
