import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from openmem import OpenMemError
from openmem.hosts.openclaw.passes import issue_pass
from openmem.mcp.server import call
from openmem.mcp.tools import TOOLS
from openmem.scope import chats_of


def tool(mem, name, host=None, **arguments):
    return json.loads(call(mem, host, f"memory_{name}", arguments))


def test_a_client_is_served_and_the_server_ends_with_its_input():
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-m", "openmem", "mcp"], stdin=pipe, stdout=pipe, text=True) as server:

        def ask(method, **params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 0, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            return json.loads(server.stdout.readline())["result"]

        hello = ask(
            "initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo={"name": "t", "version": "1"}
        )
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin, flush=True)
        tools = {tool["name"]: tool for tool in ask("tools/list")["tools"]}
        added = ask("tools/call", name="memory_add", arguments={"content": "User plays the oboe"})
        refused = ask("tools/call", name="memory_add", arguments={"content": ""})
        server.stdin.close()
        assert server.wait(timeout=20) == 0

    assert "memory_search" in hello["instructions"]
    assert {tool["inputSchema"]["type"] for tool in tools.values()} == {"object"}
    assert {name for name, tool in tools.items() if not tool["annotations"]["readOnlyHint"]} == {
        "memory_add",
        "memory_update",
        "memory_delete",
        "memory_exclude",
    }
    assert json.loads(added["content"][0]["text"])["added"]
    assert refused["isError"]


def test_the_tools_keep_the_old_result_keys(mem):
    assert tool(mem, "add", content="User plays the oboe", importance="0.6", category=None).keys() >= {
        "added",
        "id",
        "category",
        "importance",
    }
    again = tool(mem, "add", content="User plays the oboe", importance=0.8)
    assert (again["added"], again["id"], again["importance"], again["existing"]) == (
        False,
        1,
        0.8,
        "User plays the oboe",
    )
    assert tool(mem, "search", query="oboe")["count"] == tool(mem, "list", order="recent")["count"] == 1
    assert tool(mem, "update", id=1, tags=["music"])["memory"]["source"] == "agent"
    assert tool(mem, "list", tags=["music", "sport"])["count"] == 0
    assert "oboe" in call(mem, None, "memory_get", {"ids": [1, "#99"]})
    assert "oboe" in call(mem, None, "memory_recall", {"query": "Who plays the oboe?"})
    assert tool(mem, "stats")["by_category"] == {"general": 1}
    assert tool(mem, "delete", id="#1") == {"deleted": True, "id": 1}


def test_openclaw_is_served_only_with_a_pass(mem):
    mem.add("Plays the oboe")
    for forged in ({}, {"openmem_agent": "@openclaw"}):
        with pytest.raises(OpenMemError):
            tool(mem, "list", "openclaw", **forged)

    assert tool(mem, "list", "openclaw", openmem_agent=issue_pass(mem.settings, chats_of("main", True)))["count"] == 1
    assert tool(mem, "list", "openclaw", openmem_agent=issue_pass(mem.settings, chats_of("work", False)))["count"] == 0


@pytest.mark.parametrize("arguments", [{}, {"query": ["oboe"]}, {"query": "oboe", "limit": -1}])
def test_bad_arguments_are_a_tool_error(mem, arguments):
    with pytest.raises(OpenMemError):
        tool(mem, "search", **arguments)


def test_the_official_client_is_served():
    async def talk():
        server = StdioServerParameters(command=sys.executable, args=["-m", "openmem", "mcp"], env=dict(os.environ))
        async with Client(stdio_client(server)) as client:
            await client.call_tool("memory_add", {"content": "Plays the oboe 🎵"})
            return await client.list_tools(), await client.call_tool("memory_list", {})

    listed, found = asyncio.run(talk())

    assert [each.name for each in listed.tools] == list(TOOLS)
    assert "oboe 🎵" in found.content[0].text


def test_a_bad_line_gets_an_error_and_the_server_goes_on():
    lines = [
        "{",
        "5",
        '{"id": 1, "method": "resources/list"}',
        '{"id": 2, "method": "tools/call"}',
        '[{"id": 3, "method": "ping"}]',
    ]
    done = subprocess.run(
        [sys.executable, "-m", "openmem", "mcp"], input="\n".join(lines), capture_output=True, text=True
    )

    *errors, batch = map(json.loads, done.stdout.splitlines())
    assert [reply["error"]["code"] for reply in errors] == [-32700, -32600, -32601, -32603]
    assert batch == [{"jsonrpc": "2.0", "id": 3, "result": {}}]


def test_an_agent_can_stop_its_project_from_being_remembered_at_once(mem, home, monkeypatch):
    (home / "shop/.git").mkdir(parents=True)
    (home / "shop/src").mkdir()
    monkeypatch.chdir(home / "shop/src")
    tool(mem, "add", content="Coupons never stack")
    assert "Coupons" in mem.settings.cache_file.read_text()

    assert tool(mem, "exclude")["excluded"] == str(home / "shop")
    assert "Coupons" not in mem.settings.cache_file.read_text()
    for name, arguments in (("add", {"content": "Carts expire"}), ("list", {})):
        with pytest.raises(OpenMemError, match="excluded"):
            tool(mem, name, **arguments)


def test_a_coding_agent_that_openclaw_runs_is_refused(mem, monkeypatch):
    monkeypatch.setenv("OPENCLAW_CLI", "1")
    with pytest.raises(OpenMemError, match="stranger"):
        tool(mem, "list")
