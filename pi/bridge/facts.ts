// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Reads from Pi what the binary cannot see for itself.

import { hash } from "node:crypto";
import type { ContextEvent, ExtensionAPI, ExtensionContext, TurnEndEvent } from "@earendil-works/pi-coding-agent";
import type { FinishedCall, Message, Usage } from "./protocol.ts";

export const MESSAGE = "pirules";
export const PINNED = "pirules-after-compaction";
export const GOAL_ENTRY = "pi-goal-state";

type Messages = ContextEvent["messages"];

export const asCustom = (message: Message) => ({ customType: MESSAGE, display: true, ...message });

/** An image stands as its digest, so that a changed one is a different result. */
export function textOf(content: string | readonly { type: string; text?: string; data?: string }[]): string {
  return typeof content === "string"
    ? content
    : content.map((part) => part.text ?? (part.data ? hash("sha1", part.data) : "")).join("");
}

/** No event can add a message between a mid-run compaction and the next request, so ours is kept as an entry. */
export function withPinned(messages: Messages, ctx: ExtensionContext): Messages {
  const summary = messages.findIndex((message) => message.role === "compactionSummary");
  if (summary < 0) return messages;
  const latest = ctx.sessionManager
    .getBranch()
    .findLast((entry) => entry.type === "compaction" || (entry.type === "custom" && entry.customType === PINNED));
  if (latest?.type !== "custom") return messages;
  const timestamp = Date.parse(latest.timestamp);
  return messages.toSpliced(summary + 1, 0, { role: "custom", timestamp, ...asCustom(latest.data as Message) });
}

export const idsIn = (messages: Messages): string[] =>
  messages.flatMap((message) =>
    message.role === "custom" && message.customType === MESSAGE
      ? ((message.details as Message["details"])?.ids ?? [])
      : [],
  );

/** The optional call lets a Pi that is too old get as far as being told so. */
export const loadedNow = (ctx: ExtensionContext): string[] =>
  idsIn(withPinned(ctx.sessionManager.buildSessionProjection?.().messages ?? [], ctx));

export function latestGoal(ctx: ExtensionContext): unknown {
  const entry = ctx.sessionManager.getBranch().findLast((e) => e.type === "custom" && e.customType === GOAL_ENTRY);
  return (entry?.type === "custom" && entry.data) || null;
}

export const skills = (pi: ExtensionAPI): Record<string, string> =>
  Object.fromEntries(
    pi.getCommands().flatMap((c) => (c.source === "skill" ? [[c.name.replace("skill:", ""), c.sourceInfo.path]] : [])),
  );

/** What compaction, tools and subagents have reported since an entry. */
export function usageSince(id: string | null, ctx: ExtensionContext): Usage[] {
  const found: Usage[] = [];
  let entry = ctx.sessionManager.getLeafEntry();
  for (; entry && entry.id !== id; entry = entry.parentId ? ctx.sessionManager.getEntry(entry.parentId) : undefined) {
    const holder = entry.type === "message" && entry.message.role === "toolResult" ? entry.message : entry;
    if ("usage" in holder && holder.usage) found.push(holder.usage);
  }
  return found;
}

/** A call that was blocked or malformed fires no tool_result, but the model has its error to answer. */
export function turnFacts({ message, toolResults, outcome }: TurnEndEvent, ran: FinishedCall[]) {
  const reply = message.role === "assistant" ? message : undefined;
  const unrun = toolResults
    .filter((result) => !ran.some((call) => call.toolCallId === result.toolCallId))
    .map(({ toolCallId, toolName, content }): FinishedCall => {
      const asked = reply?.content.find((part) => part.type === "toolCall" && part.id === toolCallId);
      const input = { arguments: asked?.type === "toolCall" ? asked.arguments : null };
      return { toolCallId, toolName, input, isError: true, output: textOf(content), blocked: true };
    });
  return { outcome, usage: reply?.usage, text: textOf(reply?.content ?? []), calls: [...ran, ...unrun] };
}
