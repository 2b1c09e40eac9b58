// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Asks the binary about an event, carries out what all verdicts share, and fails closed.

import { type ExtensionAPI, type ExtensionContext, VERSION } from "@earendil-works/pi-coding-agent";
import { Binary, type Limits } from "./binary.ts";
import { Timer } from "./clock.ts";
import { compactionOf } from "./compaction.ts";
import { ask } from "./dialog.ts";
import { asCustom, loadedNow, skills } from "./facts.ts";
import { describeFailure, GUARDS_OFF, isNotInstalled } from "./failure.ts";
import { GoalLink } from "./goal.ts";
import { Lineage } from "./lineage.ts";
import { HERE } from "./location.ts";
import { Masker } from "./mask.ts";
import {
  type Facts,
  type Notice,
  type Payloads,
  PROTOCOL,
  type RunFacts,
  type Setup,
  type Shell,
  type Verdict,
} from "./protocol.ts";
import { agentShell } from "./shell.ts";
import { TurnRecorder } from "./turn.ts";

type Event = keyof Payloads;

/** A verdict. `failed` marks the block that stands in for a missing one. */
type Reply = Verdict & { failed?: boolean };

/** How long a hook may go on after Esc, when what it records must not be lost. */
const GRACE_MS = 2000;

const INTERRUPTED: Verdict = { decision: "block", reason: "Interrupted." };

const FOOTER = "pirules";
const PROGRESS_FOOTER = "pirules-progress";

/** Such an event carries the goal's facts, and its verdict the goal's view. */
const concernsGoal = (event: Event): boolean => !["tool_call", "checks", "masks", "user_message"].includes(event);

/** In RPC mode stdout is the protocol's, and under pi -p it may be a script's. */
function ringBell(ctx: ExtensionContext): void {
  if (ctx.mode === "tui") process.stdout.write("\x07");
  else if (!ctx.hasUI && process.stderr.isTTY) process.stderr.write("\x07");
}

/** The bridge's state in one Pi runtime. */
export class Runtime {
  readonly binary = new Binary();
  readonly goal = new GoalLink();
  readonly lineage = new Lineage();
  readonly masker = new Masker();
  readonly timer = new Timer();
  readonly turn = new TurnRecorder();
  /** Pi's switch for its context files, which it tells no extension of, holds for ours too. */
  readonly patches: unknown[] = process.argv.some((arg) => arg === "--no-context-files" || arg === "-nc")
    ? [{ contextFiles: false }]
    : [];
  /** The files, such as AGENTS.md, that Pi has put in the system prompt. */
  contextFiles: string[] | undefined;
  /** The rule ids in the request that the model is answering. */
  visible: string[] | undefined;
  /** When the user last sent a message. */
  promptedAt: number | undefined;
  /** A command is keeping pi -p from exiting. */
  held = false;
  /** A compaction has been cancelled since the last run. */
  compactionCancelled = false;
  /** The agent is between agent_start and agent_settled. */
  busy = false;
  /** The last run has completed a goal, and no other has begun. */
  succeeded = false;
  /** What the binary has said at the start of the session. */
  setup: Setup | undefined;
  /** Resolves when our own dialog has been answered. */
  openDialog: Promise<unknown> | undefined;
  private shell: Shell | undefined;
  private contextTokens: number | undefined;
  private inOrder: Promise<unknown> = Promise.resolve();
  /** The session has shut down, after which Pi throws at any use of its context. */
  private closed = false;
  private halted = false;
  private answered = false;
  private readonly said = new Set<string>();
  private readonly pi: ExtensionAPI;

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
  }

  close(): void {
    this.closed = true;
    this.binary.release();
    this.lineage.endRun();
    this.timer.close();
    this.goal.update(undefined);
  }

  notify(ctx: ExtensionContext, { level, text, once }: Notice): void {
    if (once && this.said.has(text)) return;
    if (once) this.said.add(text);
    if (ctx.hasUI) ctx.ui.notify(text, level);
    else process.stderr.write(`[pirules] ${text}\n`);
  }

  /** Returns the verdict, after putting any question to the user. If there is none, it is a block that says why. */
  async hook<E extends Event>(event: E, ctx: ExtensionContext, facts: Payloads[E], limits?: Limits): Promise<Reply> {
    const verdict = await this.inTurn(event, () => this.exchange(event, ctx, facts, limits));
    if (verdict.decision === "stop") ctx.abort();
    if (verdict.decision !== "ask") return verdict;

    // One dialog is open at a time, and its answer may settle this question too.
    if (this.openDialog) {
      while (this.openDialog) await this.openDialog;
      return this.hook(event, ctx, facts, limits);
    }
    const graceMs = event === "checks" ? 0 : GRACE_MS; // Esc ends a check at once
    const answered = ask(ctx, verdict, limits?.signal).then((answer) =>
      this.inTurn(event, () => this.exchange(event, ctx, { ...facts, answer }, { ...limits, graceMs })),
    );
    this.openDialog = answered.catch(() => {});
    try {
      const final = await answered;
      if (final.decision === "stop") ctx.abort();
      return final;
    } finally {
      this.openDialog = undefined;
    }
  }

  /** A command can arrive at any moment, and must not overtake the events around it. Only slow work may overlap. */
  private inTurn(event: Event, run: () => Promise<Reply>): Promise<Reply> {
    if (event === "tool_call" || event === "tool" || event === "checks") return run();
    const reply = this.inOrder.then(run, run);
    this.inOrder = reply;
    return reply;
  }

  private async exchange(event: Event, ctx: ExtensionContext, facts: object, limits?: Limits): Promise<Reply> {
    if (this.closed) return INTERRUPTED;
    const patient = { signal: ctx.signal, graceMs: GRACE_MS }; // accounting must outlast Esc
    let showsProgress = false;
    const onProgress = (text: string) => {
      showsProgress = true;
      ctx.ui.setStatus(PROGRESS_FOOTER, text);
    };
    let verdict: Verdict;
    try {
      const payload = { ...this.payload(event, ctx), ...facts };
      verdict = await this.binary.run(event, payload, { ...(limits ?? patient), onProgress });
    } catch (error) {
      const interrupted = limits?.signal?.aborted && !limits.graceMs;
      return interrupted || this.closed ? INTERRUPTED : this.fail(event, ctx, error as Error);
    } finally {
      if (showsProgress && !this.closed) ctx.ui.setStatus(PROGRESS_FOOTER, undefined);
    }
    if (this.closed) return INTERRUPTED;
    this.answered = true;
    this.carryOut(verdict, ctx);
    if (concernsGoal(event)) this.showGoal(verdict, ctx);
    return verdict;
  }

  private carryOut(verdict: Verdict, ctx: ExtensionContext): void {
    for (const notice of verdict.notices ?? []) this.notify(ctx, notice);
    for (const { key, text } of verdict.footers ?? []) ctx.ui.setStatus(`${FOOTER}-${key}`, text || undefined);
    for (const entry of verdict.entries ?? []) {
      this.pi.appendEntry(entry.customType, entry.data);
      this.goal.appended(entry);
    }
    if (verdict.exitCode !== undefined) this.exitWith(verdict.exitCode);
    if (verdict.bell) ringBell(ctx);
    this.masker.learn(verdict.masks);
    this.setup ??= verdict.setup;
  }

  private showGoal({ goal, shellSeconds }: Verdict, ctx: ExtensionContext): void {
    // After a failure the footer says so, and must be replaced even if the goal's text is the same.
    if (goal?.footer !== this.goal.view?.footer || this.halted) ctx.ui.setStatus(FOOTER, goal?.footer);
    this.goal.update(goal);
    this.goal.shellSeconds = shellSeconds;
    this.halted = false;
    if (goal?.timerMs === undefined) this.timer.clear();
    else this.timer.set(goal.timerMs, (isCurrent) => this.ring(ctx, isCurrent));
  }

  private async ring(ctx: ExtensionContext, isCurrent: () => boolean): Promise<void> {
    if (this.mustCompactAgain(ctx)) ctx.compact();
    // No run can start during a compaction, and an event that is being answered may set another timer.
    await compactionOf(ctx);
    await this.inOrder;
    if (!isCurrent()) return;
    const { message } = await this.hook("timer", ctx, { cancelled: this.compactionCancelled });
    if (message) this.pi.sendMessage(asCustom(message), { triggerTurn: true });
  }

  /** Pi compacts an overflowing context only once, so after an outage every request would overflow again. */
  private mustCompactAgain(ctx: ExtensionContext): boolean {
    if (!this.turn.compactionError || this.goal.view?.status !== "waiting") return false;
    // Unless a command holds pi -p, agent_settled does, and a compaction cannot begin before that has returned.
    const canBegin = !this.busy && (ctx.hasUI || this.held);
    return canBegin && compactionOf(ctx) === undefined;
  }

  /** pi -p sets status 1 after any run that was ended for it, even one whose goal is complete. */
  private exitWith(code: number): void {
    process.exitCode = code;
    this.succeeded = code === 0;
    process.once("exit", (status) => {
      if (this.succeeded && status === 1) process.exitCode = 0;
    });
  }

  private payload(event: Event, ctx: ExtensionContext): Facts | RunFacts {
    const inTurn = event === "tool_call" || event === "turn_end";
    // Counting tokens walks the whole session, which is too slow to do for each of many calls.
    if (event !== "tool_call") this.contextTokens = ctx.getContextUsage()?.tokens ?? undefined;
    this.shell ??= agentShell(this.pi);
    const common: Facts = {
      protocol: PROTOCOL,
      piVersion: VERSION,
      streams: true,
      checksApart: true,
      bridge: HERE,
      sessionId: ctx.sessionManager.getSessionId(),
      cwd: ctx.cwd,
      hasUI: ctx.hasUI,
      trusted: ctx.isProjectTrusted?.(),
      configPatches: this.patches,
      loaded: (inTurn && this.visible) || loadedNow(ctx),
      skills: skills(this.pi),
      contextFiles: this.contextFiles,
      promptedAt: this.promptedAt,
      contextWindow: ctx.model?.contextWindow,
      contextTokens: this.contextTokens,
      shell: this.shell,
      sessionRoot: this.setup?.sessionRoot,
      // A person may start Pi in a terminal that an agent has opened.
      parentSession: ctx.hasUI ? undefined : this.lineage.inherited,
    };
    if (!concernsGoal(event)) return common;

    return {
      ...common,
      ...this.goal.takeFacts(this.pi, ctx),
      tools: inTurn ? undefined : this.pi.getAllTools().map((tool) => tool.name),
      noSessionFile: !ctx.sessionManager.getSessionFile(),
      halted: this.halted,
      busy: this.busy,
    };
  }

  private fail(event: Event, ctx: ExtensionContext, error: NodeJS.ErrnoException): Reply {
    this.halted = true;
    const isCommand = event === "command";
    const running = this.goal.view?.running;
    if (!ctx.hasUI && (running || isCommand || event === "timer")) process.exitCode = 1;
    if (isNotInstalled(error) && !this.answered) {
      this.notify(ctx, { level: "warning", text: GUARDS_OFF, once: !isCommand });
      ctx.ui.setStatus(FOOTER, "pirules is not installed: guards are off");
      return { decision: "allow" };
    }
    const reason = describeFailure(error);
    this.notify(ctx, { level: "error", text: reason, once: !isCommand });
    ctx.ui.setStatus(FOOTER, "pirules failed: tool calls are blocked");
    if (running && (event === "turn_end" || event === "timer")) ctx.abort();
    if (event === "agent_settled") {
      this.goal.update(undefined);
      this.timer.clear();
    }
    return { decision: "block", reason, failed: true };
  }
}
