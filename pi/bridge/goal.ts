// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Holds what the bridge knows of the goal between events, and passes it on to subagents.

import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { SleepMeter } from "./clock.ts";
import { jobsRunning } from "./jobs.ts";
import type { Entry, GoalView, RunFacts, Usage } from "./protocol.ts";

const GOAL_ENTRY = "pi-goal-state";
const SPEND_ENTRY = "pi-goal-spend";
const SHELL_TOOLS = ["bash", "powershell"];

/** The subagents that a goal's run starts see this variable. Its value is "<our process id> <the goal's ref>". */
const PARENT_GOAL = "PIRULES_PARENT_GOAL";

/** Returns the data of the last custom entry of a type that passes a test. */
function latest<T>(entries: SessionEntry[], customType: string, test = (_data: T | undefined) => true): T | undefined {
  const found = entries.findLast(
    (entry) => entry.type === "custom" && entry.customType === customType && test(entry.data as T),
  );
  return found?.type === "custom" ? (found.data as T) : undefined;
}

/** The details of pi-subagents' bg_wait, which reports the usage of several subagents as one. */
interface WaitDetails {
  completions?: { results?: { usage?: Usage }[] }[];
}

/** Splits a report by subagent where it can: some of them may have billed the goal themselves, and others not. */
function partsOf(usage: Usage, details: unknown): Usage[] {
  const completions = (details as WaitDetails | undefined)?.completions;
  if (!Array.isArray(completions)) return [usage];
  const parts = completions.flatMap(({ results = [] }) => results.flatMap((result) => result.usage ?? []));
  return parts.length > 0 ? parts : [usage];
}

/** What compaction, tools and subagents have reported since an entry. */
function usageSince(id: string | null, ctx: ExtensionContext): Usage[] {
  const found: Usage[] = [];
  let entry = ctx.sessionManager.getLeafEntry();
  while (entry && entry.id !== id) {
    const holder = entry.type === "message" && entry.message.role === "toolResult" ? entry.message : entry;
    const details = "details" in holder ? holder.details : undefined;
    const own = entry.type === "usage" ? entry.kind !== "subagent" : holder === entry;
    if ("usage" in holder && holder.usage) found.push(...partsOf({ ...holder.usage, own }, details));
    entry = entry.parentId ? ctx.sessionManager.getEntry(entry.parentId) : undefined;
  }
  return found;
}

export class GoalLink {
  /** The goal as the last verdict showed it. */
  view: GoalView | undefined;
  /** The title of another extension's dialog that the goal's run is waiting for. */
  dialog: string | undefined;
  /** The time-out that the last verdict has given for shell calls. */
  shellSeconds: number | undefined;
  private entry: unknown = null;
  private spend: unknown;
  private billedUpTo: string | null = null;
  private readonly hostId = randomUUID();
  private readonly inherited = process.env[PARENT_GOAL];
  private readonly sleep = new SleepMeter();

  /** Reads the goal from the session's branch. Its spend may be on another branch, which /tree has left. */
  restore({ sessionManager }: ExtensionContext): void {
    const entry = latest<{ goal?: { started?: string } }>(sessionManager.getBranch(), GOAL_ENTRY);
    const isOfGoal = (data: { started?: string } | undefined) => data?.started === entry?.goal?.started;
    this.entry = entry ?? null;
    this.spend = latest(sessionManager.getEntries(), SPEND_ENTRY, isOfGoal);
    this.billedUpTo = sessionManager.getLeafId();
  }

  appended({ customType, data }: Entry): void {
    if (customType === GOAL_ENTRY) this.entry = data;
    if (customType === SPEND_ENTRY) this.spend = data;
  }

  /** Returns the goal's facts for an event. Usage and sleep are each given only once. */
  takeFacts(pi: ExtensionAPI, ctx: ExtensionContext): RunFacts {
    const inParentProcess = this.inherited?.startsWith(`${process.pid} `);
    // A host can have several sessions in one process. One with a user or a goal of its own is no subagent.
    const isIndependent = inParentProcess && (ctx.hasUI || this.view?.ref !== undefined);
    const parentGoal = isIndependent ? undefined : this.inherited?.replace(/^\d+ /, "");
    const otherUsage = this.view || parentGoal ? usageSince(this.billedUpTo, ctx) : [];
    this.billedUpTo = ctx.sessionManager.getLeafId();
    return {
      otherUsage,
      goalEntry: this.entry,
      goalSpend: this.spend,
      hostId: this.hostId,
      hostPid: process.pid,
      parentGoal,
      inParentProcess,
      dialog: this.dialog,
      jobsRunning: this.view !== undefined && jobsRunning(pi),
      asleepMs: this.sleep.take(),
    };
  }

  /** Pi's shell tools have no time-out of their own. Pi runs a call with the input as its handlers leave it. */
  limitShell(toolName: string, input: { timeout?: unknown }): void {
    if (this.shellSeconds && SHELL_TOOLS.includes(toolName)) input.timeout ??= this.shellSeconds;
  }

  update(view: GoalView | undefined): void {
    if (view?.ref !== this.view?.ref) {
      const value = view?.ref ? `${process.pid} ${view.ref}` : this.inherited;
      if (value) process.env[PARENT_GOAL] = value;
      else delete process.env[PARENT_GOAL];
    }
    if (view?.running) this.sleep.start();
    else this.sleep.stop();
    this.view = view;
  }
}
