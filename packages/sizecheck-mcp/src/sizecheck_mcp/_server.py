"""The protocol side: listing tools, and turning answers and mistakes into results."""

import json
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from sizecheck_core import ScoreArguments, ScoreReport, SizecheckError, json_schema, open_change, score, to_data
from sizecheck_mcp import __version__

_SCORE = types.Tool(
    name="score_blast_radius",
    description="Score a change's size from its files' line counts: points, a band, and where the lines lie.",
    input_schema=json_schema(ScoreArguments),
    output_schema=json_schema(ScoreReport),
    annotations=types.ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False),
)


async def _list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[_SCORE])


async def _call_tool(context: ServerRequestContext[Any], params: types.CallToolRequestParams) -> types.CallToolResult:
    try:
        if params.name != _SCORE.name:
            raise SizecheckError(f"there is no tool called {params.name}", "List the tools to see their names.")
        with open_change(input=params.arguments or {}) as change:
            data = to_data(score(change))
    except SizecheckError as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    texts = (json.dumps(data), *change.notes)
    return types.CallToolResult(content=[types.TextContent(text=text) for text in texts], structured_content=data)


def serve() -> None:
    server = Server("sizecheck", version=__version__, on_list_tools=_list_tools, on_call_tool=_call_tool)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
