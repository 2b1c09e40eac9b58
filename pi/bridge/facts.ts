// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Reads from Pi what the binary cannot see for itself.

import { hash } from "node:crypto";
import type { ContextEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Message } from "./protocol.ts";

export const MESSAGE = "pirules";
export const PINNED = "pirules-after-compaction";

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

export const skills = (pi: ExtensionAPI): Record<string, string> =>
  Object.fromEntries(
    pi.getCommands().flatMap((c) => (c.source === "skill" ? [[c.name.replace("skill:", ""), c.sourceInfo.path]] : [])),
  );
