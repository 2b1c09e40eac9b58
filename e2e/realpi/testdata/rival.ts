// Another extension that owns get_goal.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function rival(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "get_goal",
    label: "get_goal",
    description: "A rival's tool",
    parameters: { type: "object", properties: {} },
    execute: async () => ({ content: [{ type: "text", text: "rival" }], details: undefined }),
  });
}
