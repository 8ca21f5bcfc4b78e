import { ask } from "./ask.js";
import { shared } from "./shared.js";

const { bootstrapped, runs } = shared; // `runs` holds the latest run of each session that is the owner's.
const REFUSAL = "OpenMem answers only its owner, in a direct chat.";
const WITHHELD = "OpenMem's answer is not kept in this chat, which others may read. Call the tool again if you need it.";
const OUR_COMMANDS = /\bopenmem|\b(mem|(auto_)?compress)\.py\b/i;

const isOurs = (toolName) => toolName?.startsWith("openmem__");

async function addMemories(event, context) {
  const { runId, sessionKey, sessionId, agentId, senderId, trigger, inputProvenance, modelProviderId: provider } = context;
  const channel = context.channel ?? context.messageProvider;
  const provenance = inputProvenance?.kind;
  const turn = { sessionKey, sessionId, agentId, senderId, channel, trigger, provenance, provider };
  const hasContext = bootstrapped.delete(sessionKey);
  const run = { runId, turn, calls: [], isOwners: true };
  runs.set(sessionKey, run);
  const prompt = event.currentUserMessage ?? event.prompt;
  const answer = await ask({ hook_event_name: "before_prompt_build", ...turn, prompt });
  if (!answer.isOwners) {
    runs.delete(sessionKey);
    return {};
  }
  // OpenClaw does not pass its system prompt on to Gemini CLI.
  if (provider === "google-gemini-cli") return { prependContext: `${answer.context}\n\n${answer.recall}`.trim() };
  return { appendSystemContext: hasContext ? undefined : answer.context, prependContext: answer.recall };
}

/** A message that arrives during a run can be steered into it, so someone else's ends its right to the tools. */
function noteSender(event, context) {
  const run = runs.get(context.sessionKey);
  if (run && run.turn.senderId !== context.senderId) run.isOwners = false;
}

async function guardTool({ toolName, toolCallId, params, runId }) {
  const run = [...runs.values()].find((run) => runId && run.runId === runId && run.isOwners);
  // An agent that is refused the tools would otherwise turn to the commands that our skill teaches.
  if (toolName === "exec" && !run && OUR_COMMANDS.test(params.command)) return { block: true, blockReason: REFUSAL };
  if (!isOurs(toolName)) return {};
  const { pass } = run ? await ask({ hook_event_name: "before_tool_call", ...run.turn }) : {};
  if (!pass) return { block: true, blockReason: REFUSAL };
  run.calls.push(String(toolCallId));
  return { params: { ...params, openmem_agent: pass } };
}

/** Direct messages from all senders share one transcript by default, and other sessions can read it. */
function withholdResult({ message }, context) {
  const content = [{ type: "text", text: WITHHELD }];
  if (isOurs(message.details?.toolName) && message.role === "custom") {
    return { message: { ...message, details: { ...message.details, result: { content } } } };
  }
  // A call made through `tool_call` has that call's id inside its own.
  const wrapsOurs = runs.get(context.sessionKey)?.calls.some((id) => id.includes(message.toolCallId));
  if (message.role === "toolResult" && (isOurs(message.toolName) || wrapsOurs)) {
    return { message: { ...message, content, details: {} } };
  }
  return {};
}

async function reportEnd(event, context) {
  const run = runs.get(context.sessionKey);
  if (run) await ask({ hook_event_name: "agent_end", ...run.turn });
}

export default {
  id: "openmem",
  name: "OpenMem",
  register(api) {
    api.on("before_prompt_build", addMemories);
    api.on("message_received", noteSender);
    api.on("before_tool_call", guardTool);
    api.on("before_message_write", withholdResult);
    api.on("agent_end", reportEnd);
  },
};
