// Loads after pirules, and gets in the way of a run in the manner that SPOIL names.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function spoiler(pi: ExtensionAPI): void {
  switch (process.env.SPOIL) {
    case "veto":
      pi.on("agent_before_settle", () => ({ continue: false }));
      break;
    case "note":
      pi.on("agent_end", () => {
        pi.sendMessage({ customType: "note", content: "a note", display: true }, { triggerTurn: false });
      });
      break;
    case "compact":
      pi.on("turn_start", (_event, ctx) => ctx.compact());
      break;
  }
}
