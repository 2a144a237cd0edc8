import { type CheckProgress, MOST_RUNS } from "@/lib/model/running";

/** How far one task's checks have got. Each of its commands, or its worker, is a source while it lasts. */
export class Progress {
  /** Null on the server. */
  worker: string | null = null;
  private readonly sources = new Set<() => CheckProgress>();
  private endedMs = 0;

  async follow<Value>(source: () => CheckProgress, work: Promise<Value>, worker: string | null = null): Promise<Value> {
    this.worker = worker;
    this.sources.add(source);
    try {
      return await work;
    } finally {
      this.sources.delete(source);
      this.endedMs += source().spentMs;
    }
  }

  now(): CheckProgress {
    const parts = [...this.sources].map((source) => source());
    return {
      runs: parts.flatMap(({ runs }) => runs).slice(0, MOST_RUNS),
      spentMs: parts.reduce((sum, { spentMs }) => sum + spentMs, this.endedMs),
    };
  }
}
