// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// The bridge between Pi's events and `pirules hook`. It gathers facts and carries out verdicts, and decides nothing.

import type { ExtensionAPI, ExtensionContext, Theme, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { HERE, INSTALL, INSTALLS } from "./binary.ts";
import { asCustom, idsIn, latestGoal, MESSAGE, PINNED, textOf, turnFacts, withPinned } from "./facts.ts";
import type { Call, Message, PiRulesConfigPatch, Setup } from "./protocol.ts";
import { Runtime } from "./runtime.ts";

const CONFIG_EVENT = "pi-rules:config";

/** Lets another extension change the rules config of this Pi runtime. */
export function emitPiRulesConfig(pi: Pick<ExtensionAPI, "events">, patch: PiRulesConfigPatch): void {
  pi.events.emit(CONFIG_EVENT, patch);
}

/** Returns whether this copy of the bridge is the one that acts. Copies that serve another session stay out of it. */
function election(pi: ExtensionAPI): (ctx: ExtensionContext) => boolean {
  type Ballot = { session: unknown; names: string[] };
  const name = `${(INSTALLS as readonly string[]).indexOf(INSTALL)} ${HERE}`;
  let session: unknown;
  let won: boolean | undefined;
  const leave = pi.events.on("pirules:election", (data) => {
    const ballot = data as Ballot;
    if ((session ?? ballot.session) === ballot.session) ballot.names.push(name);
  });
  pi.on("session_shutdown", leave);
  return (ctx) => {
    if (won === undefined) {
      session = ctx.sessionManager.getSessionId();
      const ballot: Ballot = { session, names: [name] };
      pi.events.emit("pirules:election", ballot);
      won = ballot.names.sort()[0] === name;
    }
    return won;
  };
}

function render({ content, details }: Message, expanded: boolean, theme: Theme): Text {
  const summary = theme.fg("accent", details.summary);
  return new Text(
    expanded ? `${summary}\n${theme.fg("muted", content)}` : summary + theme.fg("dim", " (ctrl+o)"),
    1,
    0,
  );
}

/** Registers at session_start, not at load: Pi refuses to start if two extensions register one tool at load. */
function register(pi: ExtensionAPI, runtime: Runtime, setup: Setup | undefined): void {
  const foreign = pi.getAllTools().map((tool) => tool.name);
  for (const { name, parameters, ...rest } of setup?.tools.filter((tool) => !foreign.includes(tool.name)) ?? []) {
    pi.registerTool({
      name,
      label: name,
      ...rest,
      parameters: parameters as ToolDefinition["parameters"],
      async execute(_id, args, signal, _onUpdate, ctx) {
        const { result, reason } = await runtime.hook(
          "tool",
          ctx,
          { name, args },
          { signal, extraMs: runtime.goal?.checkMs },
        );
        if (!result || result.isError) throw new Error(result?.text ?? reason);
        return { content: [{ type: "text", text: result.text }], details: undefined };
      },
    });
  }
  const standing = (tool: string) =>
    foreign.includes(tool) ? "foreign" : pi.getActiveTools().includes(tool) ? "active" : "inactive";
  const handler = (name: string) => async (args: string, ctx: ExtensionContext & { waitForIdle(): Promise<void> }) => {
    const goalTools = { get_goal: standing("get_goal"), update_goal: standing("update_goal") };
    const { message } = await runtime.hook("command", ctx, { name, args, goalTools }, {});
    if (!message) return;
    pi.sendMessage(asCustom(message), { triggerTurn: true });
    if (!ctx.hasUI) await ctx.waitForIdle(); // or pi -p exits at once
  };
  pi.registerCommand("rules", {
    description: "Show the loaded rules and the guards, or explain a path",
    handler: handler("rules"),
  });
  pi.registerCommand("goal", {
    description: "Keep working until an objective is met",
    handler: handler("goal"),
    getArgumentCompletions: (typed) =>
      setup?.completions
        .filter((c) => c.value !== typed && c.value.startsWith(typed))
        .map((c) => ({ ...c, label: c.value })) ?? null,
  });
}

export default function pirules(pi: ExtensionAPI): void {
  const runtime = new Runtime(pi);
  const elected = election(pi);
  let calls: Call[] = [];
  let prompted = false;
  const fromExtensions = new Set<string>();
  let registered = false;
  const entryOf = (message: Message) => ({ type: "custom_message" as const, ...asCustom(message) });

  pi.events.on(CONFIG_EVENT, (patch) => runtime.patches.push(patch ?? null));
  pi.registerMessageRenderer(MESSAGE, (message, { expanded }, theme) =>
    render(message as unknown as Message, expanded, theme),
  );
  pi.registerEntryRenderer?.(PINNED, (entry, { expanded }, theme) => render(entry.data as Message, expanded, theme));

  const restore = async ({ type }: { type: string }, ctx: ExtensionContext) => {
    if (!elected(ctx)) return;
    [runtime.goalEntry, runtime.billedUpTo] = [latestGoal(ctx), ctx.sessionManager.getLeafId()];
    const { setup } = await runtime.hook(type, ctx, {});
    if (!registered) register(pi, runtime, setup);
    registered = true;
  };
  pi.on("session_start", restore);
  pi.on("session_tree", restore);
  pi.on("session_shutdown", () => runtime.binary.release());

  pi.on("before_agent_start", async (_event, ctx) => {
    const message = elected(ctx) && (await runtime.hook("before_agent_start", ctx, {})).message;
    return message ? { message: asCustom(message) } : undefined;
  });

  pi.on("input", ({ source, text }) => {
    if (source === "extension") fromExtensions.add(text);
  });

  pi.on("agent_start", () => {
    [runtime.busy, runtime.succeeded] = [true, false];
  });

  pi.on("context", (event, ctx) => {
    if (!elected(ctx)) return undefined;
    const messages = withPinned(event.messages, ctx);
    runtime.visible = idsIn(messages);
    const last = messages.at(-1);
    prompted = last?.role === "user" && !fromExtensions.has(textOf(last.content));
    return messages === event.messages ? undefined : { messages };
  });

  pi.on("before_provider_request", (_event, ctx) => {
    if (elected(ctx) && runtime.busy) runtime.binary.prepare();
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    if (!elected(ctx)) return undefined;
    const { decision, reason, message, failed } = await runtime.hook(
      "tool_call",
      ctx,
      { toolName, input },
      { signal: ctx.signal },
    );
    if (message) {
      pi.sendMessage(asCustom(message), { triggerTurn: false });
      runtime.visible?.push(...(message.details.ids ?? []));
    }
    return decision === "block" && !(failed && toolName === "read")
      ? { block: true, reason: reason ?? "Blocked by pirules." }
      : undefined;
  });

  pi.on("tool_result", ({ toolCallId, parentToolCallId, toolName, input, isError, content }, ctx) => {
    if (elected(ctx)) calls.push({ toolCallId, parentToolCallId, toolName, input, isError, output: textOf(content) });
  });

  pi.on("turn_end", async (event, ctx) => {
    if (!elected(ctx)) return undefined;
    const facts = { ...turnFacts(event, calls), prompted };
    calls = [];
    const { message } = await runtime.hook("turn_end", ctx, facts);
    return message && { entries: [...(event.entries ?? []), entryOf(message)] };
  });

  pi.on("session_compact", async (_event, ctx) => {
    const message = elected(ctx) && (await runtime.hook("session_compact", ctx, {})).message;
    if (message) pi.appendEntry(PINNED, message);
  });

  pi.on("agent_before_settle", async (event, ctx) => {
    if (!elected(ctx)) return undefined;
    const queued = event.continue || event.context.pendingMessages.length > 0;
    const { decision, message } = await runtime.hook("agent_before_settle", ctx, { outcome: event.outcome, queued });
    return decision === "continue" && message
      ? { entries: [...event.entries, entryOf(message)], continue: true }
      : undefined;
  });

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    runtime.binary.release();
    fromExtensions.clear();
    [runtime.visible, runtime.busy] = [undefined, false];
    const limits = aborted ? { signal: AbortSignal.abort(), graceMs: 2000 } : {};
    const message = elected(ctx) && (await runtime.hook("agent_settled", ctx, { aborted }, limits)).message;
    if (message) pi.sendMessage(asCustom(message), { triggerTurn: true });
  });
}
