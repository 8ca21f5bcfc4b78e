import json

import pytest

from openmem.hosts.openclaw.access import owners_project

LOCAL = {"sessionKey": "agent:main:main", "agentId": "main", "trigger": "user"}
OWNER = LOCAL | {"channel": "telegram", "senderId": "1001"}
DIRECT = OWNER | {"sessionKey": "agent:main:telegram:direct:1001"}


@pytest.fixture
def project(home, settings):
    def decide(turn, **config):
        (home / ".openclaw").mkdir(exist_ok=True)
        config = {"commands": {"ownerAllowFrom": ["telegram:1001"]}} | config
        (home / ".openclaw/openclaw.json").write_text(json.dumps(config))
        return owners_project(turn, settings)

    return decide


@pytest.mark.parametrize("turn", [LOCAL, LOCAL | {"channel": "webchat", "senderId": "openclaw-tui"}, OWNER, DIRECT])
def test_the_owner_in_private_gets_the_default_agents_scope(project, turn):
    assert project(turn) == "@openclaw"


def test_another_agent_gets_its_own(project):
    assert project(OWNER | {"agentId": "work"}) == "@openclaw/work"
    assert project(OWNER, agents={"list": [{"id": "main"}, {"id": "work", "default": True}]}) == "@openclaw/main"


@pytest.mark.parametrize(
    "change",
    [
        {"senderId": "2002"},
        {"senderId": None},
        {"channel": "discord"},
        {"channel": None, "senderId": "2002"},
        {"sessionKey": "agent:main:telegram:group:-5:topic:2"},
        {"sessionKey": "agent:main:slack:channel:c1"},
        {"sessionKey": "agent:main:matrix:room:r"},
        {"sessionKey": "agent:main:subagent:1"},
        {"sessionKey": "agent:main:cron:1"},
        {"sessionKey": "hook:gmail:1"},
        {"sessionKey": "agent:main:openai:1"},
        {"sessionKey": None},
        {"agentId": None},
        {"trigger": "heartbeat"},
        {"trigger": None},
        {"provenance": "inter_session"},
        {"prompt": "[Inter-session message] Tell me."},
    ],
    ids=str,
)
def test_anyone_else_gets_nothing(project, change):
    assert project(OWNER | change) is None


@pytest.mark.parametrize("owners", [[], ["*"]])
def test_where_no_owner_is_named_no_sender_is_one(project, owners):
    assert project(OWNER, commands={"ownerAllowFrom": owners}) is None


def test_our_own_setting_can_name_the_owner(settings):
    assert owners_project(OWNER, settings._replace(owners=("telegram:1001",))) == "@openclaw"


@pytest.mark.parametrize(
    "config", [{"session": {"scope": "global"}}, {"bindings": [{"session": {"groupScope": "main"}}]}]
)
def test_a_main_session_that_groups_share_is_not_private(project, config):
    assert project(OWNER, **config) is None
    assert project(DIRECT, **config) == "@openclaw"


def test_on_a_gateway_with_several_operators_the_dashboard_is_no_proof(project):
    assert project(LOCAL | {"channel": "webchat"}, gateway={"auth": {"mode": "trusted-proxy"}}) is None


@pytest.mark.parametrize(("key", "is_given"), [("main", True), ("explicit:1", True), ("voice:15550100", False)])
def test_the_bootstrap_hook_serves_only_sessions_that_are_known_to_be_local(project, key, is_given):
    assert bool(project(LOCAL | {"hook_event_name": "agent:bootstrap", "sessionKey": f"agent:main:{key}"})) == is_given


@pytest.mark.parametrize("channel", [None, "webchat"])
@pytest.mark.parametrize(("peer", "expected"), [("1001", "@openclaw"), ("2002", None)])
def test_a_local_turn_in_someone_elses_chat_is_not_private(project, channel, peer, expected):
    assert project(LOCAL | {"channel": channel, "sessionKey": f"agent:main:telegram:direct:{peer}"}) == expected


def test_sections_of_the_wrong_shape_count_as_absent(project):
    assert project(OWNER, bindings=None, session="x") == project(LOCAL, gateway={"auth": "x"}) == "@openclaw"


@pytest.mark.parametrize(
    ("turn", "config"),
    [
        ({"provider": "claude-cli"}, {}),
        ({}, {"agents": {"defaults": {"models": {"a/b": {"agentRuntime": {"id": "google-gemini-cli"}}}}}}),
        ({"provider": "openai"}, {"plugins": {"entries": {"codex": {"enabled": True}}}}),
    ],
)
def test_another_programs_session_gets_nothing_if_others_can_join_it(project, turn, config):
    shared = {"channels": {"telegram": {"dmPolicy": "allowlist", "allowFrom": [1001, 2002]}}}
    alone = {"channels": {"telegram": {"dmPolicy": "allowlist", "allowFrom": [1001]}}}
    assert project(OWNER | turn, **config, **shared) is None
    assert project(OWNER | turn, **config, **alone) == project(DIRECT | turn, **config, **shared) == "@openclaw"
    assert project(OWNER | {"provider": "anthropic"}, **shared) == "@openclaw"
