// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Tells a run that was aborted for a compaction from one that was aborted with Esc.
//
// /compact and ctx.compact() abort the run first, and Pi's events are then the same as after Esc. Only the call of
// AgentSession.compact shows the difference in time, so it is wrapped. The wrapper changes nothing that Pi does.

import type { AgentSession, ExtensionContext } from "@earendil-works/pi-coding-agent";
import * as host from "@earendil-works/pi-coding-agent";

type Compactions = WeakMap<object, Promise<unknown>>;

/** The wrapper outlives /reload, so what it records is kept on the class, for each later copy of the bridge. */
const RECORD = Symbol.for("pirules.compactions");

/** In a Pi that no longer has the method there is no record, and such a compaction pauses the goal as Esc does. */
function compactions(): Compactions | undefined {
  const prototype: (AgentSession & { [RECORD]?: Compactions }) | undefined = host.AgentSession?.prototype;
  if (!prototype?.compact) return undefined;
  if (prototype[RECORD]) return prototype[RECORD];

  const underWay: Compactions = new WeakMap();
  const original = prototype.compact;
  prototype[RECORD] = underWay;
  prototype.compact = function (...args) {
    const compaction = original.apply(this, args);
    const ended: Promise<unknown> = Promise.allSettled([compaction]).then(() => {
      if (underWay.get(this.sessionManager) === ended) underWay.delete(this.sessionManager);
    });
    underWay.set(this.sessionManager, ended);
    return compaction;
  };
  return underWay;
}

export function watchCompactions(): void {
  compactions();
}

/** Returns the end of the session's manual compaction, if one is under way. It never rejects. */
export const compactionOf = (ctx: ExtensionContext): Promise<unknown> | undefined =>
  compactions()?.get(ctx.sessionManager);
