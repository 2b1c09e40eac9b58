// A tool that ends the run, so that the model gives no last reply.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function finisher(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "finish",
    label: "finish",
    description: "Ends the run",
    parameters: { type: "object", properties: {} },
    execute: async () => ({ content: [{ type: "text", text: "finished" }], details: undefined, terminate: true }),
  });
}
