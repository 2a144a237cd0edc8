import { afterAll, beforeAll, expect } from "vitest";
import { eventually, type Json } from "../../support/client";
import { type Conform, GitHub } from "../../support/github/server";
import { type Files, writeFiles } from "../../support/repository";
import { startServer, type TestServer } from "../../support/server";
import { conformTo } from "./description";
import { installDescription } from "./install";

let conform: Conform | undefined;

/** A server whose gh is a real one, and the GitHub that it reaches. */
export function useGitHub(installGh: () => Promise<string>) {
  const app = {
    hub: undefined as unknown as GitHub,
    server: undefined as unknown as TestServer,
    get owner() {
      return app.server.owner;
    },
    /** Does a card's work as an outside agent, and waits for it to land. */
    async land(key: string, files: Files): Promise<Json> {
      const agent = await app.server.addAgent(`by-${key}-${app.hub.nextId()}`.toLowerCase());
      const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
      writeFiles(workspace.path, files);
      await agent.post(`/cards/${key}/writeback`, {
        fence: lease.fence,
        summary: "Done.",
        continuation: { type: "done" },
      });
      const { gates } = await app.owner.card(key, ({ column }) => column === "done" || column === "gated");
      if (gates[0]) await app.answer({ key: gates[0] }, "accept");
      return app.owner.card(key, "done");
    },
    answer: ({ key }: Json, option: string) => app.owner.post(`/gates/${key}/answer`, { option }),
    outcome: (goal: string) =>
      eventually(
        async () => (await app.owner.get(`/goals/${goal}`)).delivery,
        ({ status }) => status !== "running",
      ),
    ask: (goal: string, card?: string) => app.owner.post(`/goals/${goal}/deliveries`, { kind: "pull_request", card }),
    async deliver(goal: string, gate: Json): Promise<Json> {
      await app.answer(gate, "approve");
      return app.outcome(goal);
    },
    /** The goal's first open question whose words fit. */
    asked: (goal: string, words: RegExp) =>
      eventually(async () =>
        (await app.owner.get(`/gates?status=open&goal=${goal}&limit=1000`)).items.find(({ question }: Json) =>
          words.test(question),
        ),
      ),
    sync: (goal: string) => app.owner.post(`/goals/${goal}/forge/sync`),
  };
  beforeAll(async () => {
    conform ??= conformTo(await installDescription());
    app.hub = new GitHub({ gh: await installGh(), conform });
    app.server = await startServer({ env: { ...app.hub.env, LOOPBOARD_IDLE_SECONDS: "3" } });
  }, 300_000);
  afterAll(async () => {
    await app.server.stop();
    expect(app.hub.violations).toEqual([]);
    expect(app.server.output()).not.toContain('"level":50');
  });
  return app;
}
