// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Runs the binary: one process for one hook.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DECISIONS, type Progress, type Verdict } from "./protocol.ts";

/** The kinds of install. Of several in one Pi runtime, the earliest kind wins. */
export const INSTALLS = ["user", "package", "project"] as const;
export const INSTALL: string = "user";
export const HERE = dirname(fileURLToPath(import.meta.url));

const TIMEOUT_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MAX_OUTPUT = 256 << 20;

export function binaryPath(): string {
  const name = process.platform === "win32" ? "pirules.exe" : "pirules";
  if (process.env.PIRULES_BIN) return process.env.PIRULES_BIN;
  if (INSTALL === "package") return join(HERE, "bin", `${process.platform}-${process.arch}`, name);
  return INSTALL === "user" ? join(HERE, name) : name;
}

export interface Limits {
  signal?: AbortSignal | undefined;
  /** How long the hook may go on after an abort. */
  graceMs?: number;
  /** Hears of slow work, such as a check, as it begins. */
  onProgress?: (text: string) => void;
}

/** One process, which waits on stdin for its payload. */
class Hook {
  readonly output: Promise<string>;
  onProgress: (progress: Progress) => void = () => {};
  private readonly child: ChildProcessWithoutNullStreams;
  private unfinishedLine = "";
  private complaint = "";

  constructor(event: string) {
    const child = spawn(binaryPath(), ["hook", event], { windowsHide: true });
    this.child = child;
    this.output = new Promise<string>((resolve, reject) => {
      let stdout = "";
      child.on("error", reject);
      child.stdin.on("error", () => {}); // the exit status tells why it stopped reading
      child.stderr.setEncoding("utf8").on("data", (text: string) => this.readStderr(text));
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        stdout += text;
        if (stdout.length > MAX_OUTPUT) child.kill("SIGKILL");
      });
      child.on("close", (code, signal) => {
        const complaint = this.complaint || this.unfinishedLine || "no message";
        if (code === 0) resolve(stdout);
        else reject(new Error(`it ended with ${signal ?? `status ${code}`} (${complaint.slice(0, 500)})`));
      });
    });
    this.output.catch(() => {}); // nobody awaits a spare that is never used
  }

  get isWaiting(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  send(payload: string): void {
    this.child.stdin.end(payload);
  }

  end(): void {
    const { child } = this;
    if (child.exitCode === null && child.kill()) setTimeout(() => child.kill("SIGKILL"), 3000).unref();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
    child.unref();
  }

  /** A line on stderr either announces slow work, or says why the hook fails. */
  private readStderr(text: string): void {
    const lines = (this.unfinishedLine + text).split("\n");
    this.unfinishedLine = (lines.pop() ?? "").slice(0, 2000);
    for (const line of lines) {
      const progress = parseJSON<Progress>(line);
      if (progress?.limitMs === undefined) this.complaint ||= line;
      else this.onProgress(progress);
    }
  }
}

function parseJSON<T>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseVerdict(output: string): Verdict {
  const verdict = parseJSON<Verdict>(output);
  if (verdict && DECISIONS.includes(verdict.decision)) return verdict;
  throw new Error(`it printed ${JSON.stringify(output.slice(0, 80))} instead of a verdict`);
}

/** Waits for a hook's output, until its time runs out or the signal ends the wait. */
async function awaitOutput(hook: Hook, { signal, graceMs = 0, onProgress }: Limits): Promise<string> {
  const { promise: cutShort, reject } = Promise.withResolvers<never>();
  let timeout: NodeJS.Timeout | undefined;
  let grace: NodeJS.Timeout | undefined;
  const allow = (ms: number) => {
    clearTimeout(timeout);
    timeout = setTimeout(() => reject(new Error(`it timed out after ${ms / 1000} s`)), Math.min(ms, LONGEST_TIMER_MS));
  };
  const onAbort = () => {
    grace = setTimeout(() => reject(new Error("it was interrupted")), graceMs);
  };
  hook.onProgress = ({ progress, limitMs }) => {
    allow(TIMEOUT_MS + limitMs);
    onProgress?.(progress);
  };
  allow(TIMEOUT_MS);
  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  try {
    return await Promise.race([hook.output, cutShort]);
  } finally {
    clearTimeout(timeout);
    clearTimeout(grace);
    signal?.removeEventListener("abort", onAbort);
  }
}

export class Binary {
  private readonly spares = new Map<string, Hook>();
  private timer: NodeJS.Timeout | undefined;

  /** Starts the next turn's processes. The delay lets the request leave first, since a spawn blocks Pi. */
  prepare(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      try {
        for (const event of ["tool_call", "turn_end"]) {
          if (!this.spares.has(event)) this.spares.set(event, new Hook(event));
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

  async run(event: string, payload: object, limits: Limits): Promise<Verdict> {
    const input = JSON.stringify(payload);
    const spare = this.spares.get(event);
    this.spares.delete(event);
    const hook = spare?.isWaiting ? spare : new Hook(event);
    try {
      hook.send(input);
      return parseVerdict(await awaitOutput(hook, limits));
    } finally {
      hook.end();
    }
  }
}
