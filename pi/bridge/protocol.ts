// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// The payloads and the verdict. `make generate` writes this file from the Go types.

export const PROTOCOL = 1;

export const DECISIONS = ["allow", "inject", "continue", "ask", "block", "stop"] as const;

export type Answer = "no" | "yes" | "session" | "dismissed" | "unanswered";

export interface Choice {
  label: string;
  answer: Answer;
}

export interface Question {
  choices: Choice[];
  timeoutMs?: number;
}

export interface Details {
  summary: string;
  ids?: string[];
}

export interface Message {
  content: string;
  details: Details;
}

export interface Notice {
  level: "info" | "warning" | "error";
  text: string;
  once?: boolean;
}

export interface Footer {
  key: string;
  text: string;
}

export interface Entry {
  customType: string;
  data: unknown;
}

export interface GoalView {
  status?: string;
  footer: string;
  running: boolean;
  checkMs: number;
  timerMs?: number;
  ref?: string;
}

export interface Result {
  text: string;
  isError: boolean;
}

export interface Tool {
  name: string;
  description: string;
  parameters: unknown;
  executionMode: string;
  exposure: string;
}

export interface Completion {
  value: string;
  description: string;
}

export interface SlashCommand {
  name: string;
  description: string;
  completions?: Completion[];
  yields?: boolean;
}

export interface Setup {
  tools: Tool[];
  commands: SlashCommand[];
  completions: Completion[];
  sessionRoot: string;
  sessionRef: string;
}

export interface ReviewRequest {
  model?: string;
  system: string;
  prompt: string;
  timeoutMs: number;
}

export interface Masks {
  marks: Record<string, string>;
  files: Record<string, string>;
}

export interface Verdict {
  decision: (typeof DECISIONS)[number];
  rule?: string;
  reason?: string;
  question?: Question;
  message?: Message;
  notices?: Notice[];
  footers?: Footer[];
  entries?: Entry[];
  goal?: GoalView;
  result?: Result;
  setup?: Setup;
  exitCode?: number;
  checksDue?: string;
  shellSeconds?: number;
  review?: ReviewRequest;
  bell?: boolean;
  masks?: Masks;
}

export interface Progress {
  progress: string;
  limitMs: number;
}

export interface Shell {
  path?: string | undefined;
  args?: string[] | undefined;
  prefix?: string | undefined;
  binDir?: string | undefined;
}

export interface MaskRequest {
  files?: string[] | undefined;
}

export interface Facts {
  protocol?: number | undefined;
  piVersion?: string | undefined;
  streams?: boolean | undefined;
  sessionId?: string | undefined;
  cwd?: string | undefined;
  trusted?: boolean | undefined;
  hasUI?: boolean | undefined;
  bridge?: string | undefined;
  configPatches?: unknown[] | undefined;
  loaded?: string[] | undefined;
  skills?: Record<string, string> | undefined;
  answer?: Answer | undefined;
  contextFiles?: string[] | undefined;
  promptedAt?: number | undefined;
  contextWindow?: number | undefined;
  contextTokens?: number | undefined;
  shell?: Shell | undefined;
  hostPid?: number | undefined;
  parentSession?: string | undefined;
  checksApart?: boolean | undefined;
  sessionRoot?: string | undefined;
  masks?: MaskRequest | undefined;
}

export interface Usage {
  input?: number | undefined;
  output?: number | undefined;
  cacheWrite?: number | undefined;
  cost?: unknown | undefined;
  own?: boolean | undefined;
}

export interface RunFacts extends Facts {
  goalEntry?: unknown | undefined;
  goalSpend?: unknown | undefined;
  hostId?: string | undefined;
  parentGoal?: string | undefined;
  inParentProcess?: boolean | undefined;
  dialog?: string | undefined;
  asleepMs?: number | undefined;
  otherUsage?: Usage[] | undefined;
  busy?: boolean | undefined;
  halted?: boolean | undefined;
  tools?: string[] | undefined;
  noSessionFile?: boolean | undefined;
  jobsRunning?: boolean | undefined;
}

export interface Request {
  toolName?: string | undefined;
  input?: Record<string, unknown> | undefined;
}

export interface FinishedCall {
  toolCallId?: string | undefined;
  parentToolCallId?: string | undefined;
  toolName?: string | undefined;
  input?: Record<string, unknown> | undefined;
  isError?: boolean | undefined;
  output?: string | undefined;
  blocked?: boolean | undefined;
  outputDigest?: string | undefined;
}

export interface ProviderError {
  message?: string | undefined;
  retryable?: boolean | undefined;
  retryAfter?: string | undefined;
}

export interface GoalToolArgs {
  status?: string | undefined;
  reason?: string | undefined;
  seconds?: number | undefined;
}

export interface Reviewed {
  text?: string | undefined;
  error?: string | undefined;
  usage?: Usage | undefined;
}

export interface Payloads {
  session_start: RunFacts;
  session_tree: RunFacts;
  before_agent_start: RunFacts & {
    asUser?: boolean | undefined;
    prompt?: string | undefined;
  };
  user_message: Facts & {
    prompt?: string | undefined;
  };
  tool_call: Facts & {
    toolName?: string | undefined;
    input?: Record<string, unknown> | undefined;
  };
  tool_calls: Facts & {
    toolName?: string | undefined;
    input?: Record<string, unknown> | undefined;
    calls?: Request[] | undefined;
  };
  masks: Facts;
  turn_end: RunFacts & {
    usage?: Usage | undefined;
    calls?: FinishedCall[] | undefined;
    text?: string | undefined;
    prompted?: boolean | undefined;
    notified?: boolean | undefined;
    cutOff?: boolean | undefined;
    toolMs?: number | undefined;
    outcome?: string | undefined;
  };
  checks: Facts & {
    when?: string | undefined;
    queued?: boolean | undefined;
  };
  session_compact: RunFacts & {
    usage?: Usage | undefined;
  };
  agent_before_settle: RunFacts & {
    outcome?: string | undefined;
    queued?: boolean | undefined;
    error?: ProviderError | undefined;
    compacting?: boolean | undefined;
  };
  agent_settled: RunFacts & {
    aborted?: boolean | undefined;
    compacting?: boolean | undefined;
  };
  timer: RunFacts & {
    cancelled?: boolean | undefined;
  };
  command: RunFacts & {
    name?: string | undefined;
    args?: string | undefined;
    goalTools?: Record<string, string> | undefined;
    movedTo?: number | undefined;
  };
  tool: RunFacts & {
    name?: string | undefined;
    args?: GoalToolArgs | undefined;
    followed?: boolean | undefined;
    reviewed?: Reviewed | undefined;
  };
}
