// A tool that reads 68 MB through nested calls in one turn, and shows the model none of it.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function flood(pi: ExtensionAPI): void {
  const parameters = { type: "object", properties: {} };
  const answer = (text: string) => ({ content: [{ type: "text" as const, text }], details: undefined });
  pi.registerTool({
    name: "megabytes",
    label: "megabytes",
    description: "Returns 4 MB",
    parameters,
    execute: async () => answer("12 ms\n".repeat(700_000)),
  });
  pi.registerTool({
    name: "flood",
    label: "flood",
    description: "Calls megabytes 17 times",
    parameters,
    async execute(_id, _args, _signal, _onUpdate, ctx) {
      for (let i = 0; i < 17; i++) await ctx.executeTool("megabytes", {});
      return answer("flooded");
    },
  });
}
