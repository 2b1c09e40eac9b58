// Does to a run what popular extensions do, when a bash command asks for it by name.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function meddler(pi: ExtensionAPI): void {
  let asked = "";
  pi.on("tool_call", ({ input }) => {
    asked = JSON.stringify(input);
  });

  // As Pi's example trigger-compact.ts does.
  pi.on("turn_end", (_event, ctx) => {
    if (!asked.includes("COMPACT")) return;
    asked = "";
    ctx.compact();
  });

  // As pi-tasks does: a reminder in the user's role, for one request only.
  pi.on("context", ({ messages }) => {
    if (!process.env.REMIND) return undefined;
    return { messages: [...messages, { role: "user", content: "a passing reminder", timestamp: 0 }] };
  });
}
