"""Drives a real OpenClaw gateway, from its CLI and through the mock Telegram server."""

import json
import time

from tests.e2e.mock_servers import BOT
from tests.e2e.programs import OPENCLAW_LATEST, npm_install
from tests.e2e.sandbox import URL, wait_for

OWNER, STRANGER, GROUP = 1001, 2002, -100500
TELEGRAM = {
    "commands": {"ownerAllowFrom": [f"telegram:{OWNER}"]},
    "channels": {
        "telegram": {
            "apiRoot": URL,
            "botToken": "999:dummy",
            "dmPolicy": "allowlist",
            "allowFrom": [str(OWNER), str(STRANGER)],
            "groupPolicy": "open",
            "groups": {"*": {"requireMention": True}},
        }
    },
}


class OpenClaw:
    name = "openclaw"

    def __init__(self, box, release=OPENCLAW_LATEST, agents=(), runtime=None, **more):
        self.box, self.is_latest = box, release == OPENCLAW_LATEST
        commands = npm_install(release)
        box.path.insert(1, commands)
        box.variables |= {"OPENCLAW_OFFLINE": "1", "OPENCLAW_NO_AUTO_UPDATE": "1"}
        model = {"id": "m1", "name": "m1", "contextWindow": 1_000_000, "maxTokens": 4096}
        provider = {"api": "openai-completions", "apiKey": "dummy", "baseUrl": f"{URL}/v1", "models": [model]}
        config = {
            "gateway": {"mode": "local", "bind": "loopback", "auth": {"mode": "token", "token": "dummy"}},
            "update": {"checkOnStart": False},
            "discovery": {"mdns": {"mode": "off"}},
            "logging": {"file": str(box.folder / "openclaw.log")},
            "agents": {
                "defaults": {"model": {"primary": "mock/m1"}, "skipBootstrap": True, "heartbeat": {"every": "0m"}}
            },
            "models": {"providers": {"mock": provider}},
        }
        if self.is_latest:
            config["models"]["catalogRefresh"] = {"enabled": False}
        if runtime:
            name, program = runtime
            config["agents"]["defaults"] |= {"model": name, "models": {name: {"agentRuntime": {"id": program}}}}
        if agents and self.is_latest:
            config["agents"]["entries"] = {"main": {"default": True}} | {name: {} for name in agents}
        elif agents:
            config["agents"]["list"] = [{"id": "main", "default": True}, *({"id": name} for name in agents)]
        self.config = box.write(".openclaw/openclaw.json", f"// Mine.\n{json.dumps(config | more, indent=2)}\n")
        self.configs, self.sessions = [self.config], {}
        # Every time, as on a real machine: it also leaves a list of plugins that ours is not on.
        box.run("node", commands.parent / "openclaw/scripts/postinstall-bundled-plugins.mjs")

    def start(self):
        self.gateway = self.box.start("openclaw", "gateway", "run", log="gateway.log")
        log = self.box.folder / "gateway.log"
        wait_for(lambda: "[gateway] ready" in log.read_text() or self.gateway.poll() is not None)
        assert self.gateway.poll() is None, log.read_text()

    def stop(self):
        self.box.stop(self.gateway)

    def say(self, text, session="first", agent="main"):
        self.sessions[session] = session
        command = ("openclaw", "agent", "--agent", agent, "--session-id", session, "--message", text)
        return self.box.requests_during(lambda: self.box.run(*command))

    def call(self, tool, **arguments):
        return self.call_builtin(f"openmem__{tool}", **arguments)

    def call_builtin(self, tool, **arguments):
        """Return the prompt that makes the mock model call a tool, the way this release offers it."""
        if self.is_latest:
            return f"CALL tool_call {json.dumps({'id': tool, 'args': arguments})}"
        return f"CALL {tool} {json.dumps(arguments)}"

    def post(self, sender, text, group=None):
        number = len(self.box.recorded("updates.jsonl")) + 1
        message = {
            "message_id": number,
            "date": int(time.time()),
            "from": {"id": sender, "is_bot": False, "first_name": f"User{sender}"},
            "chat": {"id": group, "type": "supergroup", "title": "Team"}
            if group
            else {"id": sender, "type": "private"},
            "text": f"@{BOT['username']} {text}" if group else text,
            "entities": [{"type": "mention", "offset": 0, "length": len(BOT["username"]) + 1}] if group else [],
        }
        with open(self.box.folder / "updates.jsonl", "a") as file:
            file.write(json.dumps({"update_id": number, "message": message}) + "\n")

    def replies(self):
        return sum("Okay." in json.dumps(sent) for sent in self.box.recorded("sent.jsonl"))

    def telegram(self, sender, text, group=None):
        def converse():
            before = self.replies()
            self.post(sender, text, group)
            wait_for(lambda: self.replies() > before)
            time.sleep(2)  # The run ends a moment after its reply.

        return self.box.requests_during(converse)
