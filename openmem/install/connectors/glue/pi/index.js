// `openmem setup` writes this folder, and `openmem uninstall` removes it.
import { Session } from "./session.js";

export default function openmem(pi) {
  let session;

  pi.on("session_start", (_, { cwd, sessionManager }) => {
    session = new Session({
      session_id: sessionManager.getSessionId(),
      transcript_path: sessionManager.getSessionFile(),
      cwd,
    });
  });

  pi.on("session_compact", () => session.compacted());

  pi.on("before_agent_start", async ({ prompt, systemPrompt }, { hasUI }) => {
    if (!hasUI) pi.appendEntry("openmem-headless"); // The host itself does not record that a script ran it.
    const [context, content] = [await session.context(), await session.recall(prompt)];
    return {
      systemPrompt: context ? `${systemPrompt}\n\n${context}` : undefined,
      message: content ? { customType: "openmem", content, display: false } : undefined,
    };
  });

  pi.on("tool_result", async ({ toolName, isError, input, content }) => {
    if (toolName !== "bash" || !isError) return undefined;
    const text = await session.lesson(input.command, content.map((part) => part.text ?? "").join("\n"));
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });

  pi.on("agent_end", () => session.ended());
}
