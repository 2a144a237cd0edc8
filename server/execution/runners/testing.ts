import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { TurnEvent } from "@/lib/model/agent";
import type { TurnRequest } from "./common/runner";

export interface TestTurn extends TurnRequest {
  events: TurnEvent[];
  stop(): void;
}

/** For tests: a turn with a new working folder under `root`, unless it is given one, that keeps its events. */
export function testTurn(root: string, fields: Partial<TurnRequest> = {}): TestTurn {
  const sessionDir = join(root, "sessions");
  mkdirSync(sessionDir, { recursive: true });
  const events: TurnEvent[] = [];
  const controller = new AbortController();
  return {
    cwd: mkdtempSync(join(root, "work-")),
    sandbox: { confined: false, launcher: (command) => command, variables: {} },
    sessionDir,
    prompt: "Do the card.",
    env: {},
    mcp: null,
    secrets: [],
    session: null,
    moved: !fields.cwd,
    budget: {},
    tag: `test-${randomUUID()}`,
    signal: controller.signal,
    emit: (event) => void events.push(event),
    events,
    stop: () => controller.abort(),
    ...fields,
  };
}
