"""The server over stdio, through the SDK's own client."""

import json
import os

import anyio
import jsonschema
import pytest
from mcp import Client, StdioServerParameters

from support import SCRIPTS


def talk(conversation, command="sizecheck-mcp", *arguments, **options):
    server = StdioServerParameters(command=str(SCRIPTS / command), args=list(arguments), env=dict(os.environ))

    async def run():
        async with Client(server, **options) as client:
            return await conversation(client)

    return anyio.run(run)


@pytest.mark.parametrize(("command", "options"), [("sizecheck-mcp", {}), ("sizecheck mcp", {"mode": "legacy"})])
def test_scoring_on_both_protocols(command, options):
    file = {"path": "a/b", "added": 90, "deleted": 10, "exports_changed": 2}

    async def conversation(client):
        bad = await client.call_tool("score_blast_radius", {"files": [file | {"added": "3"}]})
        good = await client.call_tool("score_blast_radius", {"files": [file | {"size": 1}]})
        return bad, good, await client.call_tool("nope", {}), (await client.list_tools()).tools[0]

    bad, good, unknown, tool = talk(conversation, *command.split(), **options)
    assert bad.is_error
    assert unknown.is_error
    assert "files[0].added must be an integer >= 0" in bad.content[0].text
    assert good.structured_content["score"] == 150
    assert json.loads(good.content[0].text) == good.structured_content
    assert "files[0].size" in good.content[1].text
    jsonschema.validate({"files": [file]}, tool.input_schema)
    jsonschema.validate(good.structured_content, tool.output_schema)
