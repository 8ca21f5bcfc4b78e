"""Drives the real coding agents against the mock model. Each starts with settings of its own."""

import json
import uuid

from tests.e2e.programs import CLAUDE_CODE, CODEX, COPILOT_CLI, GEMINI_CLI, OPENCODE, PI, npm_install
from tests.e2e.sandbox import URL

THEIR_HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}}


class CodingAgent:
    prefix, shell = "mcp__openmem__", ("bash", "command")

    def __init__(self, box):
        self.box, self.sessions = box, {}
        box.path.insert(1, npm_install(self.package))
        self.configure()

    def say(self, text, session="first"):
        """Type `text` into the session of that name, which is resumed if it exists, and return what the model got."""
        if session in self.sessions:
            return self.box.requests_during(lambda: self.resume(self.sessions[session], text))
        return self.box.requests_during(lambda: self.sessions.update({session: self.begin(text)}))

    def begin(self, text):
        session = str(uuid.uuid4())
        self.resume(session, text)
        return session

    def run(self, command):
        """Return the prompt that makes the mock model run a shell command."""
        tool, field = self.shell
        return f"CALL {tool} {json.dumps({field: command} | ({'description': 'Run.'} if tool == 'bash' else {}))}"

    def call(self, tool, **arguments):
        return f"CALL {self.prefix}{tool} {json.dumps(arguments)}"


class ClaudeCode(CodingAgent):
    name, package = "claude-code", CLAUDE_CODE
    shell = ("Bash", "command")

    def configure(self):
        provider = {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": URL}
        self.box.variables |= provider
        self.box.variables["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        settings = THEIR_HOOK | {"permissions": {"allow": ["Bash"]}, "env": provider}  # OpenClaw clears the variables.
        self.configs = [self.box.write(".claude/settings.json", json.dumps(settings, indent=2))]

    def begin(self, text):
        session = str(uuid.uuid4())
        self.box.run("claude", "-p", "--session-id", session, text)
        return session

    def resume(self, session, text):
        self.box.run("claude", "-p", "--resume", session, text)


class Codex(CodingAgent):
    name, package = "codex", CODEX
    shell = ("exec_command", "cmd")
    EXEC = ("codex", "exec", "--json", "--dangerously-bypass-hook-trust")  # Stands in for the person's review.

    def configure(self):
        self.box.variables["MOCK_KEY"] = "dummy"
        config = f"""# Mine.
model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"

[analytics]
enabled = false

[features]
plugins = false

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"

[projects."{self.box.project}"]
trust_level = "trusted"
"""
        self.configs = [
            self.box.write(".codex/config.toml", config),
            self.box.write(".codex/hooks.json", json.dumps(THEIR_HOOK)),
        ]

    def begin(self, text):
        return json.loads(self.box.run(*self.EXEC, text).stdout.splitlines()[0])["thread_id"]

    def resume(self, session, text):
        self.box.run(*self.EXEC, "resume", session, text)


class GeminiCli(CodingAgent):
    name, package, prefix = "gemini-cli", GEMINI_CLI, "mcp_openmem_"
    shell = ("run_shell_command", "command")

    def configure(self):
        self.box.variables |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL}
        self.box.write(".gemini/trustedFolders.json", json.dumps({str(self.box.project): "TRUST_FOLDER"}))
        settings = THEIR_HOOK | {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "privacy": {"usageStatisticsEnabled": False},
            "tools": {"allowed": ["run_shell_command"]},
            "general": {"enableAutoUpdate": False},
        }
        self.configs = [self.box.write(".gemini/settings.json", f"// Mine.\n{json.dumps(settings, indent=2)}\n")]

    def begin(self, text):
        return json.loads(self.box.run("gemini", "--output-format", "json", "-p", text).stdout)["session_id"]

    def resume(self, session, text):
        self.box.run("gemini", "--resume", session, "-p", text)


class Opencode(CodingAgent):
    name, package, prefix = "opencode", OPENCODE, "openmem_"

    def configure(self):
        for switch in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"):
            self.box.variables[f"OPENCODE_DISABLE_{switch}"] = "1"
        self.box.variables["npm_config_offline"] = "true"  # Once it has a plugin, it waits for npm at each start.
        options = {"baseURL": f"{URL}/v1", "apiKey": "dummy"}
        config = {
            "$schema": "https://opencode.ai/config.json",
            "model": "mock/m1",
            "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m1": {}}}},
        }
        self.configs = [self.box.write(".config/opencode/opencode.jsonc", f"// Mine.\n{json.dumps(config)}\n")]

    def begin(self, text):
        events = self.box.run("opencode", "run", "--format", "json", "--title", "A test", text=text).stdout
        return json.loads(events.splitlines()[0])["sessionID"]

    def resume(self, session, text):
        self.box.run("opencode", "run", "--session", session, text=text)


class CopilotCli(CodingAgent):
    name, package, prefix = "copilot-cli", COPILOT_CLI, "openmem-"

    def configure(self):
        self.box.variables |= {"COPILOT_OFFLINE": "true", "COPILOT_MODEL": "m1"}
        self.box.variables["COPILOT_PROVIDER_BASE_URL"] = f"{URL}/v1"
        self.configs = [self.box.write(".copilot/mcp-config.json", '{"mcpServers": {}}')]

    def resume(self, session, text):
        self.box.run("copilot", "--allow-all-tools", "--session-id", session, "-p", text)


class Pi(CodingAgent):
    name, package = "pi", PI

    def configure(self):
        self.box.variables["PI_OFFLINE"] = "1"
        mock = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "m1"}]}
        self.box.write(".pi/agent/models.json", json.dumps({"providers": {"mock": mock}}))
        self.configs = [self.box.write(".pi/agent/mcp.json", '{"mcpServers": {}}')]

    def resume(self, session, text):
        self.box.run("pi", "--model", "mock/m1", "--session-id", session, "-p", text)
