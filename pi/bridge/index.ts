// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// The bridge between Pi's events and `pirules hook`. It gathers facts and carries out verdicts, and decides nothing.

import type { ExtensionAPI, ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { compactionOf, watchCompactions } from "./compaction.ts";
import { CONFIG_EVENT } from "./config.ts";
import { election } from "./election.ts";
import { asCustom, idsIn, MESSAGE, PINNED, textOf, withPinned } from "./facts.ts";
import { watchDialogs } from "./held.ts";
import { nextWake } from "./jobs.ts";
import { guardMcpScripts, type Judge } from "./mcp.ts";
import type { Message } from "./protocol.ts";
import { register } from "./register.ts";
import { Runtime } from "./runtime.ts";
import { watchTree } from "./tree.ts";

export { emitPiRulesConfig, type PiRulesConfigPatch } from "./config.ts";

function render({ content, details }: Message, expanded: boolean, theme: Theme): Text {
  const summary = theme.fg("accent", details.summary);
  return new Text(
    expanded ? `${summary}\n${theme.fg("muted", content)}` : summary + theme.fg("dim", " (ctrl+o)"),
    1,
    0,
  );
}

/** Something else will continue the run. A pending custom message is no sign of that: it may only be a note. */
function isQueued(event: { continue: boolean; context: { pendingMessages: readonly { role: string }[] } }): boolean {
  return event.continue || event.context.pendingMessages.some((message) => message.role === "user");
}

/** The binary logs only the first words of a message. */
const startOf = (text: string): string => text.slice(0, 1000);

export default function pirules(pi: ExtensionAPI): void {
  const runtime = new Runtime(pi);
  const elected = election(pi);
  const { turn, masker } = runtime;
  let registered = false;
  /** How many messages the user has sent in mid-run that have yet to join it. */
  let queuedMessages = 0;
  const entryOf = (message: Message) => ({ type: "custom_message" as const, ...asCustom(message) });

  watchDialogs(pi, runtime);
  pi.events.on(CONFIG_EVENT, (patch) => runtime.patches.push(patch ?? null));
  pi.registerMessageRenderer(MESSAGE, (message, { expanded }, theme) =>
    render(message as unknown as Message, expanded, theme),
  );
  pi.registerEntryRenderer?.(PINNED, (entry, { expanded }, theme) => render(entry.data as Message, expanded, theme));

  const restore = async ({ type }: { type: "session_start" | "session_tree" }, ctx: ExtensionContext) => {
    if (!elected(ctx)) return;
    watchCompactions();
    runtime.goal.restore(ctx);
    const { setup } = await runtime.hook(type, ctx, {});
    if (!registered) register(pi, runtime, setup);
    registered = true;
  };
  pi.on("session_start", restore);
  pi.on("session_tree", restore);
  watchTree(pi, runtime, elected);
  pi.on("session_shutdown", () => runtime.close());

  pi.on("before_agent_start", async (event, ctx) => {
    runtime.contextFiles = event.systemPromptOptions?.contextFiles?.map((file) => file.path);
    const asUser = event.messageType === "user";
    const facts = { asUser, prompt: asUser ? startOf(event.prompt) : undefined, masks: {} };
    const message = elected(ctx) && (await runtime.hook("before_agent_start", ctx, facts)).message;
    return message ? { message: asCustom(message) } : undefined;
  });

  pi.on("input", ({ source, text }) => {
    if (source === "extension") return turn.noteExtensionInput(text);
    runtime.promptedAt = Date.now();
    if (runtime.busy) queuedMessages++;
  });

  pi.on("agent_start", () => {
    runtime.busy = true;
    runtime.succeeded = false;
    runtime.lineage.beginRun(runtime.setup?.sessionRef);
  });

  pi.on("context", (event, ctx) => {
    if (!elected(ctx)) return undefined;
    const messages = withPinned(event.messages, ctx);
    runtime.visible = idsIn(messages);
    return messages === event.messages ? undefined : { messages };
  });

  pi.on("before_provider_request", (_event, ctx) => {
    if (elected(ctx) && runtime.busy) runtime.binary.prepare();
  });

  pi.on("after_provider_response", ({ headers }) => turn.noteResponse(headers));
  pi.on("provider_stream_event", ({ data }) => turn.noteStreamEvent(data));
  pi.on("message_end", async (event, ctx) => {
    turn.noteMessage(event);
    if (event.message.role !== "user" || queuedMessages === 0 || !elected(ctx)) return;
    queuedMessages--;
    await runtime.hook("user_message", ctx, { prompt: startOf(textOf(event.message.content)) });
  });

  const judge: Judge = async ({ toolName, input }, ctx) => {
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
    runtime.goal.limitShell(toolName, input as Record<string, unknown>);
    const mayRun = decision === "allow" || decision === "inject" || (failed && toolName === "read");
    return mayRun ? undefined : { block: true, reason: reason ?? "Blocked by pirules." };
  };
  pi.on("tool_call", judge);
  guardMcpScripts(pi, elected, judge);

  pi.on("tool_result", async (event, ctx) => {
    if (!elected(ctx)) return undefined;
    if (masker.isStale) await runtime.hook("masks", ctx, { masks: masker.request });
    const masked = masker.mask(event);
    turn.noteResult({ ...event, content: masked?.content ?? event.content });
    return masked;
  });

  pi.on("turn_end", async (event, ctx) => {
    if (!elected(ctx)) return undefined;
    const ended = await runtime.hook("turn_end", ctx, { ...turn.endTurn(event), masks: masker.request });
    // Checks run here because Esc reaches this event, and not agent_before_settle.
    const due = ended.checksDue && { when: ended.checksDue, queued: isQueued(event) };
    const checked = due ? await runtime.hook("checks", ctx, due, { signal: ctx.signal }) : undefined;
    const entries = [ended.message, checked?.message].filter((message) => message !== undefined).map(entryOf);
    return entries.length > 0 ? { entries: [...(event.entries ?? []), ...entries] } : undefined;
  });

  // A tool can end the run, which then has no last reply after which its checks would have run.
  pi.on("agent_end", async ({ messages }, ctx) => {
    const endedByTool = messages.at(-1)?.role === "toolResult" && !ctx.signal?.aborted;
    if (!endedByTool || !elected(ctx)) return;
    await runtime.hook("checks", ctx, { when: "stop", queued: ctx.hasPendingMessages() }, { signal: ctx.signal });
  });

  pi.on("session_compact", async (_event, ctx) => {
    turn.compactionError = undefined;
    const message = elected(ctx) && (await runtime.hook("session_compact", ctx, {})).message;
    if (message) pi.appendEntry(PINNED, message);
  });

  pi.on("session_compact_failed", (event) => {
    runtime.compactionCancelled = event.aborted;
    turn.noteFailedCompaction(event);
  });

  pi.on("agent_before_settle", async (event, ctx) => {
    if (!elected(ctx)) return undefined;
    const compacting = compactionOf(ctx) !== undefined;
    const facts = { outcome: event.outcome, error: turn.error, queued: isQueued(event), compacting };
    const { decision, message } = await runtime.hook("agent_before_settle", ctx, facts);
    return decision === "continue" && message
      ? { entries: [...event.entries, entryOf(message)], continue: true }
      : undefined;
  });

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    runtime.binary.release();
    turn.endRun();
    runtime.lineage.endRun();
    queuedMessages = 0;
    runtime.visible = undefined;
    runtime.busy = false;
    runtime.compactionCancelled = false;
    if (!elected(ctx)) return;
    const compacting = compactionOf(ctx) !== undefined;
    // pi -p exits once this returns, unless /goal holds it. A compaction could not begin while this waits.
    const mustHold = !ctx.hasUI && !runtime.held && !compacting;
    const limits = aborted ? { signal: AbortSignal.abort(), graceMs: 2000 } : {};
    const { message } = await runtime.hook("agent_settled", ctx, { aborted, compacting }, limits);
    if (message) pi.sendMessage(asCustom(message), { triggerTurn: true });
    else if (mustHold) await holdWhileWaiting();
  });

  /** Pi puts off any new run until agent_settled has been answered, so a message that wakes the goal ends the hold. */
  async function holdWhileWaiting(): Promise<void> {
    if (runtime.goal.view?.timerMs === undefined) return;
    const woken = nextWake(pi).then(() => false);
    let holds: boolean;
    do {
      holds = await Promise.race([runtime.timer.wait(), woken]);
    } while (holds && runtime.goal.view?.status === "waiting");
  }
}
