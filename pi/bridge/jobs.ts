// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Learns of the background processes of pi-processes, through its events. Without that extension there are none.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Reports whether any process is running. pi-processes replies at once. */
export function jobsRunning(pi: ExtensionAPI): boolean {
  let running = false;
  const reply = (processes: { status: string }[]) => {
    running = processes.some(({ status }) => status === "running");
  };
  pi.events.emit("processes:request:list", { reply });
  return running;
}

/** Resolves when a process next sends a message that starts a run. */
export function nextWake(pi: ExtensionAPI): Promise<void> {
  return new Promise((resolve) => {
    const stopListening = pi.events.on("processes:notification", (notification) => {
      if ((notification as { attention?: string }).attention !== "turn") return;
      stopListening();
      resolve();
    });
  });
}
