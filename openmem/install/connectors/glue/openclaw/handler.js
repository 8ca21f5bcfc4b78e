import { ask } from "./ask.js";
import { shared } from "./shared.js";

export default async function addMemories({ context }) {
  const { sessionKey, sessionId, agentId, cfg, workspaceDir, bootstrapFiles } = context;
  // This event names no sender. Where someone else could be speaking, the plugin, which sees one, does the work.
  const agents = cfg?.agents?.entries ?? cfg?.agents?.list ?? [];
  if (!cfg || Object.keys(cfg.channels ?? {}).length > 0 || Object.keys(agents).length > 1) return;
  const answer = await ask({ hook_event_name: "agent:bootstrap", sessionKey, sessionId, agentId, trigger: "user" });
  if (!answer.context) return;
  const path = `${workspaceDir}/OPENMEM.md`;
  bootstrapFiles.push({ name: "OPENMEM.md", path, content: answer.context, missing: false });
  shared.bootstrapped.add(sessionKey);
}
