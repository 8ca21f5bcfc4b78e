// The host loads the hook and the plugin apart, and the plugin more than once.
export const shared = (globalThis[Symbol.for("openmem")] ??= { bootstrapped: new Set(), runs: new Map() });
