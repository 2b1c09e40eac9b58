// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Says what kind of install this is, and where its binary lies.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The kinds of install. Of several in one Pi runtime, the earliest kind wins. */
export const INSTALLS = ["user", "package", "project"] as const;
export const INSTALL: string = "user";
export const HERE = dirname(fileURLToPath(import.meta.url));

export function binaryPath(): string {
  const name = process.platform === "win32" ? "pirules.exe" : "pirules";
  if (process.env.PIRULES_BIN) return process.env.PIRULES_BIN;
  if (INSTALL === "package") return join(HERE, "bin", `${process.platform}-${process.arch}`, name);
  return INSTALL === "user" ? join(HERE, name) : name;
}
