// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Notices that another extension's dialog holds up a goal. Only the user can close it.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Runtime } from "./runtime.ts";

/** A user who is there has answered by then. */
const PATIENCE_MS = 20_000;

export function watchDialogs(pi: ExtensionAPI, runtime: Runtime): void {
  const { goal } = runtime;
  let patience: NodeJS.Timeout | undefined;
  const forget = () => {
    clearTimeout(patience);
    goal.dialog = undefined;
  };

  pi.on("ui_prompt_start", ({ title }, ctx) => {
    // A dialog that was open before the run began does not hold it, and our own have a time-out.
    if (!goal.view?.running || runtime.openDialog) return;
    goal.dialog = title ?? "";
    patience = setTimeout(() => goal.view?.running && runtime.hook("timer", ctx, {}), PATIENCE_MS);
  });
  pi.on("ui_prompt_end", forget);
  pi.on("session_shutdown", forget);
  // The run goes on behind a panel that the user has opened.
  pi.on("turn_end", forget);
}
