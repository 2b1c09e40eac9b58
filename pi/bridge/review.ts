// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// The two things that the binary asks of the host around a goal's checks: their first run, and the review.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { asCustom, textOf } from "./facts.ts";
import type { Reviewed, ReviewRequest } from "./protocol.ts";
import type { Runtime } from "./runtime.ts";

const REVIEW_FOOTER = "pirules-review";

/** Sends the event "checks" for a new goal, and reports whether the user has left that goal alone meanwhile. */
export async function firstRun(pi: ExtensionAPI, runtime: Runtime, ctx: ExtensionContext, when: string) {
  const started = runtime.goal.view?.ref;
  // No run has begun, so Pi gives no signal for Esc.
  const skip = new AbortController();
  const stopListening = ctx.ui.onTerminalInput((key) => {
    if (matchesKey(key, "escape")) skip.abort();
    return undefined;
  });
  const { message } = await runtime.hook("checks", ctx, { when }, { signal: skip.signal }).finally(stopListening);
  const goesOn = runtime.goal.view?.status === "active" && runtime.goal.view.ref === started;
  if (message && goesOn) pi.sendMessage(asCustom(message), { triggerTurn: false });
  return goesOn;
}

/** Makes one call of a model, outside the conversation. Whatever goes wrong is the answer's error. */
export async function review(ctx: ExtensionContext, request: ReviewRequest, abort?: AbortSignal): Promise<Reviewed> {
  const [provider = "", ...id] = request.model?.split("/") ?? [];
  const model = request.model ? ctx.modelRegistry.find(provider, id.join("/")) : ctx.model;
  if (!model) return { error: `Pi has no model ${request.model}` };

  const signal = AbortSignal.any([AbortSignal.timeout(request.timeoutMs), ...(abort ? [abort] : [])]);
  const messages = [{ role: "user" as const, content: request.prompt, timestamp: Date.now() }];
  ctx.ui.setStatus(REVIEW_FOOTER, `Reviewing the goal: ${model.id}`);
  try {
    const reply = await ctx.modelRegistry.complete(model, { systemPrompt: request.system, messages }, { signal });
    const failed = reply.stopReason === "error" || reply.stopReason === "aborted";
    const error = failed ? reply.errorMessage || reply.stopReason : undefined;
    return { text: textOf(reply.content), usage: reply.usage, error };
  } catch (error) {
    return { error: String(error) };
  } finally {
    ctx.ui.setStatus(REVIEW_FOOTER, undefined);
  }
}
