// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// The calls that pi-mcp-adapter's `mcpScript` makes are no tool calls to Pi, so they are caught at the adapter's gate.

import type { ExtensionAPI, ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { asCustom } from "./facts.ts";

interface ApprovalRequest {
  origin: string;
  prefixedToolName: string;
  args: Record<string, unknown>;
  claim(decide: () => Promise<"deny" | "abstain">): void;
}

type Call = { toolName: string; input: Record<string, unknown> };
export type Judge = (call: Call, ctx: ExtensionContext) => Promise<ToolCallEventResult | undefined>;

export function guardMcpScripts(pi: ExtensionAPI, elected: (ctx: ExtensionContext) => boolean, judge: Judge): void {
  let context: ExtensionContext | undefined;
  pi.on("agent_start", (_event, ctx) => {
    if (elected(ctx)) context = ctx;
  });
  pi.events.on("pi-mcp-adapter:tool-approval-request", (data) => {
    const request = data as ApprovalRequest;
    const ctx = context;
    if (request.origin !== "script" || !ctx) return;
    request.claim(async () => {
      const refusal = await judge(
        { toolName: "mcp", input: { tool: request.prefixedToolName, args: request.args } },
        ctx,
      );
      if (!refusal?.reason) return "abstain";
      // The adapter tells the script no reason.
      const details = { summary: `Stopped ${request.prefixedToolName} in an MCP script` };
      pi.sendMessage(asCustom({ content: refusal.reason, details }), { triggerTurn: false });
      return "deny";
    });
  });
}
