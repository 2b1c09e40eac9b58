// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Finds how Pi's bash tool runs commands, so that checks run in the same way.

import { homedir } from "node:os";
import { join } from "node:path";
import { type ExtensionAPI, getAgentDir, getShellConfig } from "@earendil-works/pi-coding-agent";
import type { Shell } from "./protocol.ts";

/** The optional call lets a Pi that is too old get as far as being told so. */
export function agentShell(pi: ExtensionAPI): Shell {
  const { shellPath, shellCommandPrefix } = pi.getSettings?.() ?? {};
  const configured = shellPath?.replace(/^~(?=[\\/])/, homedir);
  return { path: resolve(configured), prefix: shellCommandPrefix, binDir: join(getAgentDir(), "bin") };
}

function resolve(configured: string | undefined): string | undefined {
  try {
    return getShellConfig(configured).shell;
  } catch {
    return configured; // a check then fails as the bash tool does, and names the missing shell
  }
}
