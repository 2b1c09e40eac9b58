// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Gathers the facts of a turn from the events within it.

import { hash } from "node:crypto";
import { isRetryableAssistantError } from "@earendil-works/pi-ai";
import type {
  MessageEndEvent,
  SessionCompactFailedEvent,
  ToolResultEvent,
  TurnEndEvent,
} from "@earendil-works/pi-coding-agent";
import { MESSAGE, textOf } from "./facts.ts";
import type { FinishedCall, Payloads, ProviderError } from "./protocol.ts";

/** How many characters of output, and of written files, one turn sends whole. The rest goes as digests. */
const WHOLE_TEXT = 64 << 10;
/** How much of each end of a long output goes with its digest. */
const EXCERPT = 256;

type Reply = Parameters<typeof isRetryableAssistantError>[0];

export class TurnRecorder {
  /** The provider's error, if the last reply was one. */
  error: ProviderError | undefined;
  /** Why the context, which has overflowed, could not be compacted. It stands until there is room again. */
  compactionError: ProviderError | undefined;
  private failedReply: Reply | undefined;
  private calls: FinishedCall[] = [];
  private room = WHOLE_TEXT;
  private prompted = false;
  private notified = false;
  private repliedAt = 0;
  private lastCallId: string | undefined;
  private retryAfter: string | undefined;
  private readonly fromExtensions = new Set<string>();

  /** A message that an extension sends in the user's name is not the user's. */
  noteExtensionInput(text: string): void {
    this.fromExtensions.add(text);
  }

  /** Only messages that join the session come here, and not those that an extension slips into one request. */
  noteMessage({ message }: MessageEndEvent): void {
    if (message.role === "user") {
      if (this.fromExtensions.has(textOf(message.content))) this.notified = true;
      else this.prompted = true;
    } else if (message.role === "custom") {
      this.notified ||= message.customType !== MESSAGE;
    } else if (message.role === "assistant") {
      this.repliedAt = performance.now();
      this.lastCallId = message.content.findLast((part) => part.type === "toolCall")?.id;
      this.failedReply = message.stopReason === "error" ? message : undefined;
      this.error = this.failedReply && this.describeError(this.failedReply);
      if (!this.error) this.compactionError = undefined;
      this.retryAfter = undefined;
    }
  }

  /** The context's overflow ends a run only because its compaction has failed, so the user needs both reasons. */
  noteFailedCompaction({ reason, errorMessage }: SessionCompactFailedEvent): void {
    const reply = this.failedReply;
    if (!errorMessage || !reply) return;
    const error = this.describeError({ ...reply, errorMessage });
    if (reason === "manual" && this.compactionError) this.compactionError = error;
    if (reason !== "overflow") return;

    // At a second overflow in a row Pi only says that it has tried before, so the earlier cause stands.
    this.compactionError ??= error;
    this.error = { ...this.compactionError, message: `${this.compactionError.message} (after ${reply.errorMessage})` };
  }

  private describeError(reply: Reply): ProviderError {
    return { message: reply.errorMessage, retryable: isRetryableAssistantError(reply), retryAfter: this.retryAfter };
  }

  noteResponse(headers: Record<string, string>): void {
    this.retryAfter = headers["retry-after"];
  }

  /** Pi's text for ChatGPT's usage limit has the time of its reset, unless the error comes within the stream. */
  noteStreamEvent(data: unknown): void {
    const resetsAt = (data as { error?: { resets_at?: unknown } } | undefined)?.error?.resets_at;
    if (typeof resetsAt === "number") this.retryAfter = new Date(resetsAt * 1000).toUTCString();
  }

  noteResult({ toolCallId, parentToolCallId, toolName, input, isError, content }: ToolResultEvent): void {
    const output = this.output(textOf(content));
    this.calls.push({ toolCallId, parentToolCallId, toolName, input: this.input(input), isError, ...output });
  }

  /** Reports whether the model's reply has another call after this one. */
  isFollowed(toolCallId: string): boolean {
    return this.lastCallId !== undefined && this.lastCallId !== toolCallId;
  }

  /** Returns the facts of the turn that has ended, and starts on the next. */
  endTurn({ message, toolResults, outcome }: TurnEndEvent): Payloads["turn_end"] {
    const reply = message.role === "assistant" ? message : undefined;
    const ran = new Set(this.calls.map((call) => call.toolCallId));
    // A call that was blocked or malformed fires no tool_result, but the model has its error to answer.
    for (const { toolCallId, toolName, content } of toolResults.filter((result) => !ran.has(result.toolCallId))) {
      const asked = reply?.content.find((part) => part.type === "toolCall" && part.id === toolCallId);
      const input = { arguments: asked?.type === "toolCall" ? asked.arguments : null };
      this.calls.push({ toolCallId, toolName, input, isError: true, blocked: true, ...this.output(textOf(content)) });
    }
    const facts: Payloads["turn_end"] = {
      outcome,
      usage: reply?.usage,
      text: textOf(reply?.content ?? []),
      cutOff: reply?.stopReason === "length",
      calls: this.calls,
      toolMs: Math.round(performance.now() - this.repliedAt),
      prompted: this.prompted,
      notified: this.notified,
    };
    this.calls = [];
    this.room = WHOLE_TEXT;
    this.prompted = false;
    this.notified = false;
    return facts;
  }

  endRun(): void {
    this.fromExtensions.clear();
  }

  private fits(text: string): boolean {
    if (text.length > Math.max(this.room, 2 * EXCERPT)) return false;
    this.room -= text.length;
    return true;
  }

  private output(text: string): FinishedCall {
    if (this.fits(text)) return { output: text };
    return { output: `${text.slice(0, EXCERPT)}\n…\n${text.slice(-EXCERPT)}`, outputDigest: hash("sha1", text) };
  }

  /** The guards have judged what a call writes. At the turn's end it matters only whether it is the same again. */
  private input(input: Record<string, unknown>): Record<string, unknown> {
    const { content } = input;
    return typeof content !== "string" || this.fits(content) ? input : { ...input, content: hash("sha1", content) };
  }
}
