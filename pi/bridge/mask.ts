// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Replaces the secrets that the binary has named in a tool's result, before the session or the provider gets it.

import { statSync } from "node:fs";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { MaskRequest, Masks } from "./protocol.ts";

const SEARCH_EVERY_MS = 15_000;

function stampOf(path: string): string {
  try {
    const { size, mtimeNs } = statSync(path, { bigint: true });
    return `${size}:${mtimeNs}`;
  } catch {
    return "";
  }
}

export class Masker {
  /** Each secret with its mark, the longest first. They live only in this process's memory. */
  private marks: [string, string][] = [];
  private files: Record<string, string> = {};
  private searchedAt = Date.now();

  /** Asks for the masks again. With no files named, the binary searches the project for new ones, which is slower. */
  get request(): MaskRequest {
    if (Date.now() - this.searchedAt < SEARCH_EVERY_MS) return { files: Object.keys(this.files) };
    this.searchedAt = Date.now();
    return {};
  }

  /** A secret that has left its file may still be in use, so it stays masked until masking is switched off. */
  learn(masks: Masks | undefined): void {
    if (!masks) return;
    const known = masks.files ? new Map([...this.marks, ...Object.entries(masks.marks ?? {})]) : [];
    this.marks = [...known].sort(([a], [b]) => b.length - a.length);
    this.files = masks.files ?? {};
  }

  /** A call such as `vercel env pull && npm start` can print a secret that it has only just written. */
  get isStale(): boolean {
    return Object.entries(this.files).some(([path, stamp]) => stampOf(path) !== stamp);
  }

  /** Returns the result with its secrets masked, or undefined if it has none. */
  mask({ content, details, structuredContent }: ToolResultEvent): ToolResultEventResult | undefined {
    if (this.marks.length === 0) return undefined;
    let found = false;
    const masked = JSON.stringify({ content, details, structuredContent }, (_key, value: unknown) => {
      if (typeof value !== "string") return value;
      const text = this.marks.reduce((rest, [secret, mark]) => rest.replaceAll(secret, mark), value);
      found ||= text !== value;
      return text;
    });
    return found ? JSON.parse(masked) : undefined;
  }
}
