// The benchmark's baseline: a bridge that plainly spawns an empty program at tool_call and turn_end.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function plainSpawn(pi: ExtensionAPI): void {
  const hook = async (): Promise<undefined> => {
    const child = spawn(process.env.EMPTY ?? "");
    child.stdin.on("error", () => {}).end("{}");
    await once(child, "close");
  };
  pi.on("tool_call", hook);
  pi.on("turn_end", hook);
}
