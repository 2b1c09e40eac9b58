// Stands in for pi-tasks: it registers the tool names, and with FOLLOW_UP queues one prompt, as its cascade does.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function tasks(pi: ExtensionAPI): void {
  for (const name of ["TaskCreate", "TaskList", "TaskGet", "TaskUpdate"]) {
    pi.registerTool({
      name,
      label: name,
      description: name,
      parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "ok" }], details: undefined }),
    });
  }
  let followUp = process.env.FOLLOW_UP;
  pi.on("agent_end", () => {
    if (followUp) pi.sendUserMessage(followUp, { deliverAs: "followUp" });
    followUp = undefined;
  });
}
