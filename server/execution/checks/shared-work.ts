interface Underway<Value> {
  value: Promise<Value>;
  stop: AbortController;
  callers: number;
}

/** Callers who want the same thing at one time share one task, which is stopped once the last of them has left. */
export class SharedWork<Value> {
  private readonly underway = new Map<string, Underway<Value>>();

  /** `joined`: another caller's task gave the value. */
  async get(
    key: string,
    signal: AbortSignal,
    task: (signal: AbortSignal) => Promise<Value>,
  ): Promise<{ value: Value; joined: boolean }> {
    signal.throwIfAborted();
    const found = this.underway.get(key);
    const work = found ?? this.start(key, task);
    work.callers++;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        if (--work.callers > 0) reject(signal.reason);
        else {
          // The last one waits until the task's processes are gone.
          this.underway.delete(key);
          work.stop.abort(signal.reason);
        }
      };
      signal.addEventListener("abort", leave, { once: true });
      work.value
        .then((value) => resolve({ value, joined: !!found }), reject)
        .finally(() => signal.removeEventListener("abort", leave));
    });
  }

  private start(key: string, task: (signal: AbortSignal) => Promise<Value>): Underway<Value> {
    const stop = new AbortController();
    const value = task(stop.signal).finally(() => stop.signal.aborted || this.underway.delete(key));
    const work = { value, stop, callers: 0 };
    this.underway.set(key, work);
    return work;
  }
}
