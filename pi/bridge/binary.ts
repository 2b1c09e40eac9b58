// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Runs the binary: one process for one hook.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DECISIONS, type Verdict } from "./protocol.ts";

/** The kinds of install. Of several in one Pi runtime, the earliest kind wins. */
export const INSTALLS = ["user", "package", "project"] as const;
export const INSTALL: string = "user";
export const HERE = dirname(fileURLToPath(import.meta.url));

const TIMEOUT_MS = 10_000;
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
  extraMs?: number | undefined;
}

interface Started {
  child: ChildProcessWithoutNullStreams;
  output: Promise<string>;
}

function start(event: string): Started {
  const child = spawn(binaryPath(), ["hook", event], { windowsHide: true });
  const output = new Promise<string>((resolve, reject) => {
    let stdout = "";
    let stderr = "";
    child.on("error", reject);
    child.stdin.on("error", () => {}); // the exit status tells why it stopped reading
    child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(0, 500)));
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      stdout += text;
      if (stdout.length > MAX_OUTPUT) child.kill("SIGKILL");
    });
    child.on("close", (code, signal) => {
      if (code === 0) resolve(stdout);
      else reject(new Error(`it ended with ${signal ?? `status ${code}`} (${stderr.split("\n")[0] || "no message"})`));
    });
  });
  output.catch(() => {}); // nobody awaits a spare that is never used
  return { child, output };
}

function end({ child }: Started): void {
  if (child.exitCode === null && child.kill()) setTimeout(() => child.kill("SIGKILL"), 1000).unref();
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
  child.unref();
}

function parse(output: string): Verdict {
  try {
    const verdict: Verdict = JSON.parse(output);
    if (DECISIONS.includes(verdict.decision)) return verdict;
  } catch {}
  throw new Error(`it printed ${JSON.stringify(output.slice(0, 80))} instead of a verdict`);
}

export class Binary {
  private readonly spares = new Map<string, Started>();
  private timer: NodeJS.Timeout | undefined;

  /** Starts the next turn's processes. The delay lets the request leave first, since a spawn blocks Pi. */
  prepare(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      try {
        for (const event of ["tool_call", "turn_end"])
          if (!this.spares.has(event)) this.spares.set(event, start(event));
      } catch {} // the hook itself will fail in the same way, and say so
    }, 20);
  }

  /** Ends the waiting processes. If Pi dies first, they end when their stdin closes. */
  release(): void {
    clearTimeout(this.timer);
    this.spares.forEach(end);
    this.spares.clear();
  }

  async run(event: string, payload: object, { signal, graceMs = 0, extraMs = 0 }: Limits): Promise<Verdict> {
    const input = JSON.stringify(payload);
    const spare = this.spares.get(event);
    this.spares.delete(event);
    const started = spare?.child.exitCode === null && !spare.child.signalCode ? spare : start(event);
    const { promise: cutShort, reject } = Promise.withResolvers<never>();
    const limit = Math.min(TIMEOUT_MS + extraMs, 2 ** 31 - 1);
    const timers = [setTimeout(() => reject(new Error(`it timed out after ${limit / 1000} s`)), limit)];
    const onAbort = () => timers.push(setTimeout(() => reject(new Error("it was interrupted")), graceMs));
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    try {
      started.child.stdin.end(input);
      return parse(await Promise.race([started.output, cutShort]));
    } finally {
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", onAbort);
      end(started);
    }
  }
}
