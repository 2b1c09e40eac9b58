// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Gets verdicts from the binary with as few spawns in Pi's way as it can: a spawn blocks Pi for milliseconds.

import { Hook, type Waiter } from "./hook.ts";
import type { Payloads, Verdict } from "./protocol.ts";

/** Bounds the calls, and the bytes of their inputs, that share one process. */
const MAX_BATCH_CALLS = 500;
const MAX_BATCH_BYTES = 8 << 20;

export interface Limits {
  signal?: AbortSignal | undefined;
  /** How long the hook may go on after an abort. */
  graceMs?: number;
  /** Hears of slow work, such as a check, as it begins. */
  onProgress?: (text: string) => void;
}

/** One payload, from when it is handed in until it has a verdict. */
class Job implements Waiter {
  readonly payload: Payloads["tool_call"];
  readonly verdict: Promise<Verdict>;
  readonly onProgress: Waiter["onProgress"];
  readonly resolve: (verdict: Verdict) => void;
  readonly reject: (error: Error) => void;
  hook: Hook | undefined;
  abandoned = false;

  constructor(payload: object, { signal, graceMs = 0, onProgress }: Limits) {
    const { promise, resolve, reject } = Promise.withResolvers<Verdict>();
    this.payload = payload;
    this.onProgress = onProgress;
    this.resolve = resolve;
    this.reject = reject;

    let grace: NodeJS.Timeout | undefined;
    const onAbort = () => {
      grace = setTimeout(() => this.abandon(), graceMs);
    };
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    this.verdict = promise.finally(() => {
      clearTimeout(grace);
      signal?.removeEventListener("abort", onAbort);
    });
  }

  private abandon(): void {
    this.abandoned = true;
    this.reject(new Error("it was interrupted"));
    this.hook?.end();
  }
}

export class Binary {
  private readonly spares = new Map<string, Hook>();
  private timer: NodeJS.Timeout | undefined;
  private queue: Job[] = [];
  private draining = false;

  /** Starts the next turn's processes. The delay lets the request leave first. */
  prepare(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      try {
        for (const event of ["tool_call", "turn_end"]) {
          if (!this.spares.has(event)) this.spares.set(event, new Hook(event, "spare"));
        }
      } catch {} // the hook itself will fail in the same way, and say so
    }, 20);
  }

  /** Ends the waiting processes. If Pi dies first, they end when their stdin closes. */
  release(): void {
    clearTimeout(this.timer);
    for (const spare of this.spares.values()) spare.end();
    this.spares.clear();
  }

  run(event: string, payload: object, limits: Limits): Promise<Verdict> {
    const job = new Job(payload, limits);
    // A call that carries the user's answer has facts of its own, and so cannot share a payload.
    if (event === "tool_call" && job.payload.answer === undefined) {
      this.queue.push(job);
      if (!this.draining) void this.drain();
    } else {
      this.start(event, payload, [job]);
    }
    return job.verdict;
  }

  /** Answers tool calls one process at a time. Those that arrive meanwhile share the next. */
  private async drain(): Promise<void> {
    this.draining = true;
    for (let jobs = this.nextBatch(); jobs[0]; jobs = this.nextBatch()) {
      if (jobs.length === 1) this.start("tool_call", jobs[0].payload, jobs);
      else this.start("tool_calls", batchPayload(jobs), jobs);
      await Promise.allSettled(jobs.map((job) => job.verdict));
    }
    this.draining = false;
  }

  private nextBatch(): Job[] {
    this.queue = this.queue.filter((job) => !job.abandoned);
    let count = 1;
    let bytes = 0;
    for (const job of this.queue.slice(1, MAX_BATCH_CALLS)) {
      bytes += JSON.stringify(job.payload.input ?? null).length;
      if (bytes > MAX_BATCH_BYTES) break;
      count++;
    }
    return this.queue.splice(0, count);
  }

  private start(event: string, payload: object, jobs: Job[]): void {
    try {
      const text = JSON.stringify(payload);
      const spare = this.spares.get(event);
      this.spares.delete(event);
      const hook = spare?.isAlive ? spare : new Hook(event, "needed");
      for (const job of jobs) job.hook = hook;
      hook.send(text, jobs);
    } catch (error) {
      for (const job of jobs) job.reject(error as Error);
    }
  }
}

function batchPayload(jobs: Job[]): Payloads["tool_calls"] {
  const calls = jobs.map(({ payload: { toolName, input } }) => ({ toolName, input }));
  return { ...jobs.at(-1)?.payload, toolName: undefined, input: undefined, calls };
}
