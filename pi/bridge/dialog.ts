// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Puts a verdict's question to the user.

import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, matchesKey, Text } from "@earendil-works/pi-tui";
import type { Answer, Choice, Verdict } from "./protocol.ts";

/** Returns the user's answer. Esc, an abort and the question's time-out each end the wait. */
export async function ask(ctx: ExtensionContext, verdict: Verdict, abort: AbortSignal | undefined): Promise<Answer> {
  const reason = verdict.reason ?? "";
  const timeoutMs = verdict.question?.timeoutMs;
  const timeout = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
  const signal = AbortSignal.any([abort, timeout].filter((given) => given !== undefined));

  if (!verdict.question) return (await ctx.ui.confirm("pirules", reason, { signal })) ? "yes" : "no";
  const choose = ctx.mode === "tui" ? chooseInTerminal : chooseInClient;
  const choice = await choose(ctx, reason, verdict.question.choices, signal);
  if (choice) return choice.answer;
  return timeout?.aborted ? "unanswered" : "dismissed";
}

/** Asks through an RPC client, which draws its own dialog. */
async function chooseInClient(ctx: ExtensionContext, reason: string, choices: Choice[], signal: AbortSignal) {
  const labels = choices.map((choice) => choice.label);
  const label = await ctx.ui.select(`pirules\n${reason}`, labels, { signal });
  return choices.find((choice) => choice.label === label);
}

async function chooseInTerminal(ctx: ExtensionContext, reason: string, choices: Choice[], signal: AbortSignal) {
  if (signal.aborted) return undefined;
  let dialog: Dialog | undefined;
  const choice = await ctx.ui.custom<Choice | undefined>(
    (_tui, theme, _keys, done) => {
      signal.addEventListener("abort", () => done(undefined), { once: true });
      dialog = new Dialog(reason, choices, theme, done);
      return dialog;
    },
    { blocked: { kind: "permission", message: "pirules needs an answer" } },
  );
  // The dialog may have interrupted the user in mid-sentence. What they went on to type is theirs.
  if (dialog?.typed) ctx.ui.setEditorText(ctx.ui.getEditorText() + dialog.typed);
  return choice;
}

/**
 * A dialog takes the keyboard while the user may be typing. In Pi's own, j and k move the selection,
 * so a sentence can pick "Yes". Here only the arrow keys move it, and any other key puts it back on the first choice.
 */
class Dialog implements Component {
  typed = "";
  private selected = 0;
  private readonly reason: string;
  private readonly choices: Choice[];
  private readonly theme: Theme;
  private readonly done: (choice: Choice | undefined) => void;

  constructor(reason: string, choices: Choice[], theme: Theme, done: (choice: Choice | undefined) => void) {
    this.reason = reason;
    this.choices = choices;
    this.theme = theme;
    this.done = done;
  }

  handleInput(key: string): void {
    if (matchesKey(key, "down")) this.selected = Math.min(this.selected + 1, this.choices.length - 1);
    else if (matchesKey(key, "up")) this.selected = Math.max(this.selected - 1, 0);
    else if (matchesKey(key, "enter")) this.done(this.choices[this.selected]);
    else if (matchesKey(key, "escape") || matchesKey(key, "ctrl+c")) this.done(undefined);
    else this.type(key);
  }

  private type(key: string): void {
    this.selected = 0;
    if (!/\p{Cc}/u.test(key)) this.typed += key;
  }

  render(width: number): string[] {
    const { theme } = this;
    const choices = this.choices.map(({ label }, i) =>
      i === this.selected ? theme.fg("accent", `→ ${label}`) : `  ${label}`,
    );
    const keys = theme.fg("dim", "↑↓ choose · enter answer · esc cancel");
    const lines = [theme.fg("accent", theme.bold("pirules")), this.reason, "", ...choices, "", keys];
    const border = theme.fg("border", "─".repeat(width));
    return [border, ...new Text(lines.join("\n"), 1, 1).render(width), border];
  }

  invalidate(): void {}
}
