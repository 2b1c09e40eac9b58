// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Words what the user is told when the binary gives no verdict.

import { binaryPath, HERE, INSTALL } from "./location.ts";

export const GUARDS_OFF =
  "pirules: guards are off, and so are rules and /goal, because this project uses pirules and it is not on your PATH. " +
  "Install it (in a checkout of pirules: `go install . && pirules install`), then run /reload.";

/** Reports a teammate who has never installed pirules. They get a warning, not a locked Pi. */
export function isNotInstalled(error: NodeJS.ErrnoException): boolean {
  return error.code === "ENOENT" && INSTALL === "project" && !process.env.PIRULES_BIN;
}

export function describeFailure(error: NodeJS.ErrnoException): string {
  const cause = error.code === "ENOENT" ? "it is missing" : error.message.replace(/\p{Cc}/gu, " ");
  const override = process.env.PIRULES_BIN ? "PIRULES_BIN names this binary: correct or unset it. " : "";
  return `pirules (${binaryPath()}) failed: ${cause}. Until it works, only \`read\` may run. ${override}${remedy()}`;
}

function remedy(): string {
  if (INSTALL === "package") {
    return (
      "To repair it, install the pirules package again, then run /reload; " +
      "to remove it, find it with `pi list` and run `pi remove`."
    );
  }
  const flag = INSTALL === "project" ? " --project" : "";
  return (
    `To repair it, run \`pirules install${flag}\` in a terminal, then /reload; ` +
    `to remove it, run \`pirules uninstall${flag}\` or delete ${HERE}.`
  );
}
