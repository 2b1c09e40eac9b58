// Part of pirules. `pirules install` replaces this file, and `pirules uninstall` removes it.
// Keeps time for a goal. A hook cannot, since it does not live between events.

/** The one timer that a verdict can ask for. */
export class Timer {
  private armed: { handle: NodeJS.Timeout; ended: PromiseWithResolvers<void> } | undefined;
  private ringing: Promise<void> | undefined;
  private changes = 0;
  private closed = false;

  /** Replaces the timer. `ring` gets a test of whether it has been replaced or cleared since it ran out. */
  set(ms: number, ring: (isCurrent: () => boolean) => Promise<void>): void {
    this.clear();
    if (this.closed) return;
    const version = this.changes;
    const ended = Promise.withResolvers<void>();
    const handle = setTimeout(() => {
      this.armed = undefined;
      const ringing = ring(() => this.changes === version).finally(() => {
        // The timer that replaced this one may be ringing by now.
        if (this.ringing === ringing) this.ringing = undefined;
      });
      this.ringing = ringing;
      ended.resolve(ringing);
    }, ms);
    this.armed = { handle, ended };
  }

  clear(): void {
    this.changes++;
    clearTimeout(this.armed?.handle);
    this.armed?.ended.resolve();
    this.armed = undefined;
  }

  /** Clears the timer for good: once a session has shut down, its context must not be used. */
  close(): void {
    this.closed = true;
    this.clear();
  }

  /** Waits until the timer has rung or been replaced. It returns false when there was none to wait for. */
  async wait(): Promise<boolean> {
    const pending = this.ringing ?? this.armed?.ended.promise;
    await pending;
    return pending !== undefined && !this.closed;
  }
}

const BEAT_MS = 1000;
/** A longer gap between beats is no busy moment. */
const LONGEST_BEAT_MS = 3000;

/** Notices that the computer has slept, by beats that fail to come. No clock stops during sleep on every system. */
export class SleepMeter {
  private beats: NodeJS.Timeout | undefined;
  private lastBeat = 0;
  private asleepMs = 0;

  start(): void {
    if (this.beats) return;
    this.lastBeat = Date.now();
    this.beats = setInterval(() => this.beat(), BEAT_MS).unref();
  }

  stop(): void {
    clearInterval(this.beats);
    this.beats = undefined;
    this.asleepMs = 0;
  }

  /** Returns how long the computer has slept since the last call. */
  take(): number {
    if (this.beats) this.beat();
    const { asleepMs } = this;
    this.asleepMs = 0;
    return asleepMs;
  }

  private beat(): void {
    const gap = Date.now() - this.lastBeat;
    if (gap > LONGEST_BEAT_MS) this.asleepMs += gap;
    this.lastBeat += gap;
  }
}
