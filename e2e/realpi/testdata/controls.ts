// Gives RPC tests the terminal's /reload and /tree, a config patch, and a subagent inside Pi's process.
import { createAgentSession, type ExtensionAPI, SessionManager } from "@earendil-works/pi-coding-agent";

export default function controls(pi: ExtensionAPI): void {
  pi.registerCommand("do-reload", { handler: (_args, ctx) => ctx.reload() });
  pi.registerCommand("do-tree", {
    handler: async (id, ctx) => {
      await ctx.navigateTree(id);
    },
  });
  pi.registerCommand("do-patch", { handler: async (patch) => pi.events.emit("pi-rules:config", JSON.parse(patch)) });
  pi.registerTool({
    name: "subagent",
    label: "subagent",
    description: "Runs a subagent",
    parameters: { type: "object", properties: {} },
    async execute(_id, _args, _signal, _onUpdate, ctx) {
      const model = ctx.model ? { model: ctx.model } : {};
      const { session } = await createAgentSession({
        cwd: ctx.cwd,
        sessionManager: SessionManager.inMemory(ctx.cwd),
        ...model,
      });
      await session.bindExtensions({});
      await session.prompt("SUBAGENT");
      session.dispose();
      const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
      const usage = { input: 7000, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: 7000, cost };
      return { content: [{ type: "text", text: "the subagent is done" }], details: undefined, usage };
    },
  });
}
