// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Asks the binary about an event, carries out what all verdicts share, and fails closed.

import { type ExtensionAPI, type ExtensionContext, VERSION } from "@earendil-works/pi-coding-agent";
import { Binary, binaryPath, HERE, INSTALL, type Limits } from "./binary.ts";
import { GOAL_ENTRY, loadedNow, skills, usageSince } from "./facts.ts";
import { type Notice, PROTOCOL, type Verdict } from "./protocol.ts";

const REMEDY =
  INSTALL === "package"
    ? "To repair it, install the pirules package again, then run /reload; to remove it, find it with `pi list` and run `pi remove`."
    : `To repair it, run \`pirules install${INSTALL === "project" ? " --project" : ""}\` in a terminal, then /reload; ` +
      `to remove it, run \`pirules uninstall${INSTALL === "project" ? " --project" : ""}\` or delete ${HERE}.`;

const GUARDS_OFF =
  "pirules: guards are off, and so are rules and /goal, because this project uses pirules and it is not on your PATH. " +
  "Install it (in a checkout of pirules: `go install . && pirules install`), then run /reload.";

/** The bridge's state in one Pi runtime. */
export class Runtime {
  readonly binary = new Binary();
  readonly patches: unknown[] = [];
  /** The rule ids in the request that the model is answering. */
  visible: string[] | undefined;
  goalEntry: unknown = null;
  goal: Verdict["goal"];
  billedUpTo: string | null = null;
  /** The agent is between agent_start and agent_settled. */
  busy = false;
  /** The last run has completed a goal, and no other has begun. */
  succeeded = false;
  private inOrder: Promise<unknown> = Promise.resolve();
  private halted = false;
  private answered = false;
  private readonly said = new Set<string>();
  private readonly pi: ExtensionAPI;

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
  }

  notify(ctx: ExtensionContext, { level, text, once }: Notice): void {
    if (once && this.said.has(text)) return;
    if (once) this.said.add(text);
    if (ctx.hasUI) ctx.ui.notify(text, level);
    else process.stderr.write(`[pirules] ${text}\n`);
  }

  /** Returns the verdict, after putting any question to the person. If there is none, it is a block that says why. */
  async hook(event: string, ctx: ExtensionContext, facts: object, limits?: Limits): Promise<Verdict> {
    // A command can arrive at any moment, and must not overtake the events around it. Tools may overlap.
    const run = () => this.exchange(event, ctx, facts, limits);
    const pending = event === "tool_call" || event === "tool" ? run() : this.inOrder.then(run, run);
    if (event !== "tool_call" && event !== "tool") this.inOrder = pending;
    const verdict = await pending;
    if (verdict.decision === "stop") ctx.abort();
    if (verdict.decision !== "ask") return verdict;
    const answer = await ctx.ui.confirm(
      "pirules",
      verdict.reason ?? "",
      limits?.signal ? { signal: limits.signal } : {},
    );
    return this.hook(event, ctx, { ...facts, answer }, limits && { ...limits, graceMs: 2000 });
  }

  private async exchange(event: string, ctx: ExtensionContext, facts: object, limits?: Limits): Promise<Verdict> {
    let verdict: Verdict;
    try {
      const patient = { signal: ctx.signal, graceMs: 2000 }; // accounting must outlast Esc
      verdict = await this.binary.run(event, { ...this.payload(event, ctx), ...facts }, limits ?? patient);
    } catch (error) {
      return limits?.signal?.aborted && !limits.graceMs
        ? { decision: "block", reason: "Interrupted." }
        : this.fail(event, ctx, error as Error);
    }
    this.answered = true;
    for (const notice of verdict.notices ?? []) this.notify(ctx, notice);
    for (const { customType, data } of verdict.entries ?? []) {
      this.pi.appendEntry(customType, data);
      if (customType === GOAL_ENTRY) this.goalEntry = data;
    }
    if (verdict.exitCode !== undefined) this.exitWith(verdict.exitCode);
    if (event !== "tool_call") {
      if (verdict.goal?.footer !== this.goal?.footer || this.halted) ctx.ui.setStatus("pirules", verdict.goal?.footer);
      [this.goal, this.halted] = [verdict.goal, false];
    }
    return verdict;
  }

  /** pi -p sets status 1 after any run that was ended for it, even one whose goal is complete. */
  private exitWith(code: number): void {
    process.exitCode = code;
    this.succeeded = code === 0;
    process.once("exit", (status) => {
      if (this.succeeded && status === 1) process.exitCode = 0;
    });
  }

  private payload(event: string, ctx: ExtensionContext): object {
    const inTurn = event === "tool_call" || event === "turn_end";
    const common = {
      protocol: PROTOCOL,
      piVersion: VERSION,
      bridge: HERE,
      sessionId: ctx.sessionManager.getSessionId(),
      cwd: ctx.cwd,
      hasUI: ctx.hasUI,
      trusted: ctx.isProjectTrusted?.(),
      configPatches: this.patches,
      loaded: (inTurn && this.visible) || loadedNow(ctx),
      skills: skills(this.pi),
    };
    if (event === "tool_call") return common;
    const otherUsage = this.goal?.running ? usageSince(this.billedUpTo, ctx) : [];
    this.billedUpTo = ctx.sessionManager.getLeafId();
    const tools = inTurn ? undefined : this.pi.getAllTools().map((tool) => tool.name);
    const noSessionFile = !ctx.sessionManager.getSessionFile();
    return {
      ...common,
      otherUsage,
      tools,
      noSessionFile,
      goalEntry: this.goalEntry,
      halted: this.halted,
      busy: this.busy,
    };
  }

  private fail(event: string, ctx: ExtensionContext, error: NodeJS.ErrnoException): Verdict {
    this.halted = true;
    if (!ctx.hasUI && (this.goal?.running || event === "command")) process.exitCode = 1;
    // A teammate who has never installed pirules gets a warning, not a locked Pi.
    if (error.code === "ENOENT" && INSTALL === "project" && !process.env.PIRULES_BIN && !this.answered) {
      this.notify(ctx, { level: "warning", text: GUARDS_OFF, once: event !== "command" });
      ctx.ui.setStatus("pirules", "pirules is not installed: guards are off");
      return { decision: "allow" };
    }
    const cause = error.code === "ENOENT" ? "it is missing" : error.message.replace(/\p{Cc}/gu, " ");
    const override = process.env.PIRULES_BIN ? "PIRULES_BIN names this binary: correct or unset it. " : "";
    const reason = `pirules (${binaryPath()}) failed: ${cause}. Until it works, only \`read\` may run. ${override}${REMEDY}`;
    this.notify(ctx, { level: "error", text: reason, once: event !== "command" });
    ctx.ui.setStatus("pirules", "pirules failed: tool calls are blocked");
    if (event === "turn_end" && this.goal?.running) ctx.abort();
    if (event === "agent_settled") this.goal = undefined;
    return { decision: "block", reason, failed: true };
  }
}
