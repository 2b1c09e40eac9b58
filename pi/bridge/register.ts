// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Registers the tools and the slash commands that the binary describes.

import type { ExtensionAPI, ExtensionCommandContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { asCustom } from "./facts.ts";
import type { GoalToolArgs, Setup, SlashCommand, Tool } from "./protocol.ts";
import { firstRun, review } from "./review.ts";
import type { Runtime } from "./runtime.ts";

/** With no answer from the binary these still exist, so that using one says what is wrong. */
const COMMANDS_WITHOUT_SETUP: SlashCommand[] = ["goal", "rules", "guards", "restore", "undo"].map((name) => ({
  name,
  description: "pirules is not working",
  yields: name === "undo",
}));

/** Runs at session_start, not at load: Pi refuses to start if two extensions register one tool at load. */
export function register(pi: ExtensionAPI, runtime: Runtime, setup: Setup | undefined): void {
  const tools = setup?.tools ?? [];
  const foreign = pi.getAllTools().map((tool) => tool.name);
  for (const tool of tools) {
    if (!foreign.includes(tool.name)) registerTool(pi, runtime, tool);
  }

  const standing = (name: string): string => {
    if (foreign.includes(name)) return "foreign";
    return pi.getActiveTools().includes(name) ? "active" : "inactive";
  };
  const goalTools = () => Object.fromEntries(tools.map(({ name }) => [name, standing(name)]));
  const taken = pi.getCommands().map((command) => command.name);
  for (const command of setup?.commands ?? COMMANDS_WITHOUT_SETUP) {
    if (!(command.yields && taken.includes(command.name))) registerCommand(pi, runtime, command, goalTools);
  }
}

function registerTool(
  pi: ExtensionAPI,
  runtime: Runtime,
  { name, description, parameters, executionMode, exposure }: Tool,
): void {
  pi.registerTool({
    name,
    label: name,
    description,
    parameters: parameters as ToolDefinition["parameters"],
    executionMode: executionMode as "parallel" | "sequential",
    exposure: exposure as "direct" | "model-only",
    async execute(id, args, signal, _onUpdate, ctx) {
      const facts = { name, args: args as GoalToolArgs, followed: runtime.turn.isFollowed(id) };
      let verdict = await runtime.hook("tool", ctx, facts, { signal });
      if (verdict.review) {
        const reviewed = await review(ctx, verdict.review, signal);
        verdict = await runtime.hook("tool", ctx, { ...facts, reviewed }, { signal });
      }
      const { result, reason } = verdict;
      if (!result || result.isError) throw new Error(result?.text ?? reason);
      return { content: [{ type: "text", text: result.text }], details: undefined };
    },
  });
}

function registerCommand(
  pi: ExtensionAPI,
  runtime: Runtime,
  { name, description, completions = [] }: SlashCommand,
  goalTools: () => Record<string, string>,
): void {
  pi.registerCommand(name, {
    description,
    getArgumentCompletions: (typed) =>
      completions
        .filter(({ value }) => value !== typed && value.startsWith(typed))
        .map((completion) => ({ ...completion, label: completion.value })),

    async handler(args: string, ctx: ExtensionCommandContext) {
      const typedAt = Date.now();
      const facts = { name, args, goalTools: goalTools() };
      const { decision, message, checksDue } = await runtime.hook("command", ctx, facts, {});
      if (!message || (checksDue && !(await firstRun(pi, runtime, ctx, checksDue)))) return;
      const startsRun = decision === "continue";
      if (startsRun) runtime.promptedAt = typedAt;
      pi.sendMessage(asCustom(message), { triggerTurn: startsRun });
      if (startsRun && !ctx.hasUI) await hold(runtime, ctx);
    },
  });
}

/** pi -p exits as soon as a command returns. This keeps it for the run, and for each that the goal's timer starts. */
async function hold(runtime: Runtime, ctx: ExtensionCommandContext): Promise<void> {
  runtime.held = true;
  try {
    do {
      await ctx.waitForIdle();
    } while (await runtime.timer.wait());
  } finally {
    runtime.held = false;
  }
}
