// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// After a move with /tree, has the binary offer to put the files back too.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Runtime } from "./runtime.ts";

export function watchTree(pi: ExtensionAPI, runtime: Runtime, elected: (ctx: ExtensionContext) => boolean): void {
  // Only this event names the entry that the user has picked. The new leaf may be its parent, or a summary.
  let pickedId = "";
  pi.on("session_before_tree", ({ preparation }) => {
    pickedId = preparation.targetId;
  });

  pi.on("session_tree", async (_event, ctx) => {
    const picked = ctx.sessionManager.getEntry(pickedId);
    if (!picked || !ctx.hasUI || !elected(ctx)) return;
    await runtime.hook("command", ctx, { name: "undo", movedTo: Date.parse(picked.timestamp) }, {});
  });
}
