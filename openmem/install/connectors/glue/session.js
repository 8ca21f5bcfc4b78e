import { ask } from "./ask.js";

/** One conversation of a coding agent, which puts Claude Code's hook events to OpenMem. */
export class Session {
  source = "startup";

  /** `fields` are the `session_id`, `cwd` and `transcript_path` of each event. */
  constructor(fields) {
    this.fields = fields;
  }

  /** OPENMEM.md. It is asked for once, since a system prompt that changes loses the provider's cache. */
  context() {
    return (this.given ??= this.send("SessionStart", { source: this.source }));
  }

  compacted() {
    this.source = "compact";
    this.given = undefined;
  }

  async recall(prompt) {
    await this.context(); // So that nothing is given twice.
    return this.send("UserPromptSubmit", { prompt });
  }

  lesson(command, error) {
    return this.send("PostToolUseFailure", { tool_name: "Bash", tool_input: { command }, error });
  }

  ended() {
    return this.send("Stop");
  }

  async send(hook_event_name, more) {
    const answer = await ask({ hook_event_name, ...this.fields, ...more });
    return answer.hookSpecificOutput?.additionalContext ?? "";
  }
}
