// Loads after pirules, and discards the entries that earlier handlers add at the end of a turn.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function dropper(pi: ExtensionAPI): void {
  pi.on("turn_end", () => ({ entries: [] }));
}
