import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";

// The host loads the hook and the plugin apart, and the plugin more than once.
export const shared = (globalThis[Symbol.for("openmem")] ??= { bootstrapped: new Set(), runs: new Map() });

/** Put an event to `openmem hook openclaw`, which makes every decision. Any failure is an empty answer. */
export async function ask(event) {
  try {
    const { command, args, env } = JSON.parse(await readFile(new URL("launch.json", import.meta.url), "utf8"));
    const options = { env: { ...process.env, ...env }, timeout: 10_000 };
    const output = await new Promise((resolve) => {
      const child = execFile(command, args, options, (error, stdout) => resolve(error ? "" : stdout));
      child.stdin.on("error", () => {}).end(JSON.stringify(event));
    });
    return JSON.parse(output);
  } catch {
    return {};
  }
}
