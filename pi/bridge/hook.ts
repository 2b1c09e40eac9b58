// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// One `pirules hook` process: it gets a payload, and gives a verdict for each call in it.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { binaryPath } from "./location.ts";
import { DECISIONS, type Progress, type Verdict } from "./protocol.ts";

const TIMEOUT_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MAX_OUTPUT = 256 << 20;
/** The binary writes an empty line after a verdict, to say that it stands whatever the exit status. */
const END_OF_VERDICT = "\n\n";

/** Somebody who waits for a verdict. */
export interface Waiter {
  resolve(verdict: Verdict): void;
  reject(error: Error): void;
  onProgress?: ((text: string) => void) | undefined;
}

export class Hook {
  private readonly child: ChildProcessWithoutNullStreams;
  private waiters: Waiter[] = [];
  private timeout: NodeJS.Timeout | undefined;
  private ended = false;
  private stdout = "";
  private stderr = "";
  private complaint = "";

  /** A spare is started ahead of its event, and puts off its exit until Pi has time for it. */
  constructor(event: string, role: "spare" | "needed") {
    const env = role === "spare" ? { ...process.env, PIRULES_SPARE: "1" } : process.env;
    this.child = spawn(binaryPath(), ["hook", event], { env, windowsHide: true });
    this.child.on("error", (error) => this.end(error));
    this.child.on("close", (code, signal) => this.closed(code, signal));
    this.child.stdin.on("error", () => {}); // the exit status tells why it stopped reading
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => this.readStdout(text));
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => this.readStderr(text));
  }

  get isAlive(): boolean {
    return !this.ended && this.child.exitCode === null && this.child.signalCode === null;
  }

  send(payload: string, waiters: Waiter[]): void {
    this.waiters = [...waiters];
    this.child.stdin.end(payload);
    this.allow(TIMEOUT_MS);
  }

  /** Ends the process, and gives the error to all who still wait. */
  end(error = new Error("it was interrupted")): void {
    const { child } = this;
    this.ended = true;
    clearTimeout(this.timeout);
    // The binary gets a moment to end the children of a check.
    if (child.exitCode === null && child.kill()) setTimeout(() => child.kill("SIGKILL"), 3000).unref();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
    child.unref();
    for (const waiter of this.waiters.splice(0)) waiter.reject(error);
  }

  private allow(ms: number): void {
    clearTimeout(this.timeout);
    const expire = () => this.end(new Error(`it timed out after ${ms / 1000} s`));
    this.timeout = setTimeout(expire, Math.min(ms, LONGEST_TIMER_MS));
  }

  private readStdout(text: string): void {
    this.stdout += text;
    if (this.stdout.length > MAX_OUTPUT) this.end(new Error("it printed too much"));
    if (!text.includes("\n")) return;
    const outputs = this.stdout.split(END_OF_VERDICT);
    this.stdout = outputs.pop() ?? "";
    for (const output of outputs) this.deliver(output);
  }

  private deliver(output: string): void {
    const verdict = parseJSON<Verdict>(output);
    if (!verdict || !DECISIONS.includes(verdict.decision)) {
      this.end(new Error(`it printed ${JSON.stringify(output.slice(0, 80))} instead of a verdict`));
      return;
    }
    this.waiters.shift()?.resolve(verdict);
    if (this.waiters.length > 0) this.allow(TIMEOUT_MS);
    else clearTimeout(this.timeout);
  }

  /** A line on stderr either announces slow work, or says why the hook fails. */
  private readStderr(text: string): void {
    const lines = (this.stderr + text).split("\n");
    this.stderr = (lines.pop() ?? "").slice(0, 2000);
    for (const line of lines) {
      const progress = parseJSON<Progress>(line);
      const [waiter] = this.waiters;
      if (progress?.limitMs === undefined) {
        this.complaint ||= line;
      } else if (waiter) {
        this.allow(TIMEOUT_MS + progress.limitMs);
        waiter.onProgress?.(progress.progress);
      }
    }
  }

  /** Without the empty line, only status 0 makes what was printed a verdict. */
  private closed(code: number | null, signal: string | null): void {
    if (code === 0 && this.waiters.length > 0) this.deliver(this.stdout);
    if (this.waiters.length === 0) return;
    const complaint = (this.complaint || this.stderr || "no message").slice(0, 500);
    this.end(new Error(`it ended with ${signal ?? `status ${code}`} (${complaint})`));
  }
}

function parseJSON<T>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
