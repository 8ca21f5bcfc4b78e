import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

/** Put an event to `openmem hook`, which makes every decision. Any failure is an empty answer. */
export async function ask(event) {
  try {
    const { command, args, env } = JSON.parse(readFileSync(new URL("launch.json", import.meta.url), "utf8"));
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
