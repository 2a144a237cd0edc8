/** What the callers of one task get: its value, and whatever else it shows while it runs. */
export interface Started<Value, Shown> {
  value: Promise<Value>;
  shown: Shown;
}

type Underway<Value, Shown> = Started<Value, Shown> & { stop: AbortController; callers: number };

/** Callers who want the same thing at one time share one task, which is stopped once the last of them has left. */
export class SharedWork<Value, Shown> {
  private readonly underway = new Map<string, Underway<Value, Shown>>();

  /** `joined`: the task is another caller's. */
  get(
    key: string,
    signal: AbortSignal,
    start: (signal: AbortSignal) => Started<Value, Shown>,
  ): Started<Value, Shown> & { joined: boolean } {
    signal.throwIfAborted();
    const found = this.underway.get(key);
    const work = found ?? this.start(key, start);
    work.callers++;
    const value = new Promise<Value>((resolve, reject) => {
      const leave = (): void => {
        if (--work.callers > 0) reject(signal.reason);
        else {
          // The last one waits until the task's processes are gone.
          this.underway.delete(key);
          work.stop.abort(signal.reason);
        }
      };
      signal.addEventListener("abort", leave, { once: true });
      work.value.finally(() => signal.removeEventListener("abort", leave)).then(resolve, reject);
    });
    return { value, shown: work.shown, joined: !!found };
  }

  private start(key: string, start: (signal: AbortSignal) => Started<Value, Shown>): Underway<Value, Shown> {
    const stop = new AbortController();
    const { value, shown } = start(stop.signal);
    const work: Underway<Value, Shown> = {
      value: value.finally(() => this.underway.get(key) === work && this.underway.delete(key)),
      shown,
      stop,
      callers: 0,
    };
    this.underway.set(key, work);
    return work;
  }
}
