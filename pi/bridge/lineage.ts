// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Tells the subagents that a run starts whose work they do, so that /undo and the checks count it as the session's.

const SESSION = "PIRULES_SESSION";

export class Lineage {
  /** The session whose run has started this one, in this process or in another. */
  readonly inherited = process.env[SESSION];
  private own: string | undefined;

  beginRun(ref: string | undefined): void {
    // A subagent leaves its parent's value alone, which other subagents in this process still need.
    if (ref === undefined || ref === this.inherited) return;
    this.own = ref;
    process.env[SESSION] = ref;
  }

  endRun(): void {
    if (this.own !== undefined && process.env[SESSION] === this.own) delete process.env[SESSION];
    this.own = undefined;
  }
}
