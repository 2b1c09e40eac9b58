// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Lets another extension change the rules config of this Pi runtime.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export const CONFIG_EVENT = "pi-rules:config";

/** A change to rules.json for the running Pi. Each key replaces the file's. */
export interface PiRulesConfigPatch {
  enabled?: boolean;
  sources?: { scope: "repo" | "user"; kind: "pi" | "agents" | "claude" | "cursor" | "copilot" }[];
  names?: "stem" | "path";
  followSymlinks?: boolean;
  contextFiles?: boolean;
  nudges?: { afterCommit?: boolean };
}

export function emitPiRulesConfig(pi: Pick<ExtensionAPI, "events">, patch: PiRulesConfigPatch): void {
  pi.events.emit(CONFIG_EVENT, patch);
}
