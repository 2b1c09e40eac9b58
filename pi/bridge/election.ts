// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Several installs can load in one Pi runtime. They elect the one that acts.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { HERE, INSTALL, INSTALLS } from "./location.ts";

const ELECTION = "pirules:election";

interface Ballot {
  session: unknown;
  names: string[];
}

/** Returns a test of whether this copy of the bridge acts. Copies that serve another session stay out of it. */
export function election(pi: ExtensionAPI): (ctx: ExtensionContext) => boolean {
  const rank = (INSTALLS as readonly string[]).indexOf(INSTALL);
  const name = `${rank} ${HERE}`;
  let session: unknown;
  let won: boolean | undefined;

  const leave = pi.events.on(ELECTION, (data) => {
    const ballot = data as Ballot;
    if (session === undefined || session === ballot.session) ballot.names.push(name);
  });
  pi.on("session_shutdown", leave);

  return (ctx) => {
    if (won === undefined) {
      session = ctx.sessionManager.getSessionId();
      const ballot: Ballot = { session, names: [name] };
      pi.events.emit(ELECTION, ballot);
      won = ballot.names.sort()[0] === name;
    }
    return won;
  };
}
