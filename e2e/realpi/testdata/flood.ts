// A tool that reads many megabytes through nested calls in one turn, and shows the model none of it.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

interface Flood {
  calls: number;
  megabytes: number; // of each call
}

export default function flood(pi: ExtensionAPI): void {
  const parameters = { type: "object", properties: {} };
  const answer = (text: string) => ({ content: [{ type: "text" as const, text }], details: undefined });
  pi.registerTool({
    name: "megabytes",
    label: "megabytes",
    description: "Returns that many megabytes",
    parameters,
    execute: async (_id, args) => answer("ok 120 ms\n".repeat((args as Flood).megabytes * 100_000)),
  });
  pi.registerTool({
    name: "flood",
    label: "flood",
    description: "Calls megabytes that many times",
    parameters,
    async execute(_id, args, _signal, _onUpdate, ctx) {
      const { calls, megabytes } = args as Flood;
      for (let i = 0; i < calls; i++) await ctx.executeTool("megabytes", { megabytes });
      return answer("flooded");
    },
  });
}
