// `openmem setup` writes this file and the folder openmem/, and `openmem uninstall` removes them.
import { Session } from "./openmem/session.js";

export async function OpenMem({ directory }) {
  const sessions = new Map();
  const subagents = new Set(); // A model writes their prompts.

  function session(id) {
    if (!id || subagents.has(id)) return undefined;
    if (!sessions.has(id)) sessions.set(id, new Session({ session_id: id, cwd: directory }));
    return sessions.get(id);
  }

  return {
    async event({ event: { type, properties } }) {
      if (type.startsWith("session.") && properties.info?.parentID) subagents.add(properties.info.id);
      if (type === "session.compacted") session(properties.sessionID)?.compacted();
      if (type === "session.idle") await session(properties.sessionID)?.ended();
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const text = await session(sessionID)?.context();
      // Some models take only one system message.
      if (text) system.push([system.pop(), text].filter(Boolean).join("\n\n"));
    },

    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = typed.length > 0 && (await session(sessionID)?.recall(typed.map((part) => part.text).join("\n")));
      // Parts are ordered by id. The host stores this one, and `synthetic` keeps it from passing for typed text.
      if (text) parts.push({ ...typed[0], id: `${typed[0].id}openmem`, text, synthetic: true });
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (tool !== "bash" || !result?.metadata?.exit) return;
      const text = await session(sessionID)?.lesson(args?.command, result.output);
      if (text) result.output += `\n\n${text}`;
    },
  };
}
