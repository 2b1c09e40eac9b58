// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// The verdict, as internal/hook/protocol.go defines it.

export const PROTOCOL = 1;

export const DECISIONS = ["allow", "inject", "block", "ask", "continue", "stop"] as const;

export interface Message {
  content: string;
  details: { summary: string; ids?: string[] };
}

export interface Notice {
  level: "info" | "warning" | "error";
  text: string;
  once?: boolean;
}

export interface Setup {
  tools: { name: string; description: string; parameters: object; executionMode: "parallel" | "sequential" }[];
  completions: { value: string; description: string }[];
}

export interface Verdict {
  decision: (typeof DECISIONS)[number];
  reason?: string;
  message?: Message;
  notices?: Notice[];
  entries?: { customType: string; data: unknown }[];
  goal?: { footer: string; running: boolean; checkMs: number };
  result?: { text: string; isError: boolean };
  setup?: Setup;
  exitCode?: number;
  /** Set by the bridge, on the block that stands in for a missing verdict. */
  failed?: boolean;
}

export interface Call {
  toolCallId: string;
  parentToolCallId?: string | undefined;
  toolName: string;
  input: unknown;
  isError: boolean;
  output: string;
  blocked?: boolean;
}

/** A change to rules.json for the running Pi. Each key replaces the file's. */
export interface PiRulesConfigPatch {
  enabled?: boolean;
  sources?: { scope: "repo" | "user"; kind: "pi" | "agents" | "claude" | "cursor" | "copilot" }[];
  names?: "stem" | "path";
  followSymlinks?: boolean;
  nudges?: { afterCommit?: boolean };
}
