import type { Server } from "node:http";
import { type Actor, system } from "@/lib/core/actor";
import { goalKeyOf } from "@/lib/core/columns";
import { type Phrase, say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import { amongGoals, sandboxPolicy } from "@/lib/model/sandbox";
import { findCard, type GoalState, type Goals, goalOf } from "@/lib/model/state";
import { folderJob } from "@/lib/tasks/jobs";
import { type PreviewView, whyNoPreview } from "@/lib/views/preview";
import type { Tokens } from "@/server/auth/tokens";
import type { Host } from "@/server/base/host";
import type { Batch } from "@/server/engine/batch";
import type { Engine } from "@/server/engine/engine";
import { hostMatcher, isDirect, originsOf, type Reach } from "./addresses";
import { removeStandIns } from "./folder";
import { KEY_NAME, servePreviews } from "./gateway";
import { Preview, type PreviewTerms } from "./preview";

/** A dev server can take a gigabyte. */
const MOST_LIVE = 5;
/** Ended ones are kept for their logs. */
const MOST_KEPT = 50;

interface Settings extends Reach {
  idleSeconds: number;
  /** This server runs nothing that an agent wrote. */
  workersOnly: boolean;
}

function termsFor(goals: Goals, state: GoalState, card: Card): PreviewTerms | { why: Phrase } {
  const [why, folder] = [whyNoPreview(state, card), folderJob(state, card, card.turns.lastFence)];
  if (why || !folder || !state.goal.preview) return { why: why ?? say("preview.noWorkspace") };
  const policy = amongGoals(sandboxPolicy({ ...state.goal, sample: false }), goals.all());
  const { current } = card.turns;
  return { folder, policy, command: state.goal.preview.command, isLocalTurn: !!current?.dispatched && !current.job };
}

/** The cards' apps that are running. They are in no log, since none outlives the server. */
export class Previews {
  private readonly byCard = new Map<string, Preview>();
  private readonly timer: NodeJS.Timeout;
  private readonly tidied: Promise<void>;
  private readonly needsKey: boolean;

  /** Make it before the scheduler, so that an app is told to end before its folder is changed. */
  constructor(
    private readonly server: { engine: Engine; host: Host; tokens: Tokens; stopping: AbortSignal },
    private readonly settings: Settings,
  ) {
    this.needsKey = settings.publicUrl !== undefined;
    this.tidied = removeStandIns(server.host);
    this.timer = setInterval(() => this.stopIdle(), 1000).unref();
    server.engine.on("committed", (batch) => this.followCards(batch));
  }

  /** Answers previews' names on the server's own port. Call it once every other listener is there. */
  attach(http: Server): void {
    const nameIn = hostMatcher(this.settings);
    servePreviews(http, (host) => {
      const name = nameIn(host);
      if (name === null) return null;
      const previews = this.live().filter((preview) => name === "" || preview.name === name);
      return { previews, cookie: KEY_NAME, needsKey: this.needsKey };
    });
  }

  start(key: string, from?: string): Promise<Preview> {
    return this.server.engine.read(system, (goals) => {
      const state = goalOf(goals, { card: key });
      const terms = termsFor(goals, state, findCard(state, key));
      if ("why" in terms) refuse("illegal_move", terms.why);
      if (this.settings.workersOnly) refuse("illegal_move", say("preview.workersOnly"));
      if (this.server.stopping.aborted) refuse("unavailable", say("preview.serverStopped"));
      if (!originsOf(this.settings, { name: "", port: 0 }, from).plain) refuse("illegal_move", say("preview.noOrigin"));
      const earlier = this.byCard.get(key);
      earlier?.noteUse();
      return earlier?.isLive ? earlier : this.open(key, terms, earlier?.gone);
    });
  }

  async stop(key: string): Promise<void> {
    await this.byCard.get(key)?.stop(say("preview.stoppedByPerson"));
  }

  async view(card: string, actor: Actor, from?: string): Promise<PreviewView> {
    await this.server.engine.read(actor, (goals) => findCard(goalOf(goals, { card }), card));
    const preview = this.byCard.get(card);
    const { status = "stopped", detail = null, log = "" } = preview ?? {};
    if (!preview?.isLive) return { card, status, url: null, urls: [], detail, log };
    const path = this.needsKey ? `/?${KEY_NAME}=${preview.keyFor(actor)}` : "/";
    const { plain, all } = originsOf(this.settings, { name: preview.name, port: await preview.port }, from);
    return { card, status, url: plain ? plain + path : null, urls: all.map((origin) => origin + path), detail, log };
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([...this.byCard.values()].map((preview) => preview.stop(say("preview.serverStopped"))));
  }

  private live(): Preview[] {
    return [...this.byCard.values()].filter(({ isLive }) => isLive);
  }

  private open(key: string, terms: PreviewTerms, earlierGone = this.tidied): Preview {
    const byUse = this.live().sort((a, b) => b.usedAt - a.usedAt);
    for (const spare of byUse.slice(MOST_LIVE - 1)) void spare.stop(say("preview.madeRoom", { most: MOST_LIVE }));
    this.byCard.delete(key);
    const [oldest] = [...this.byCard].filter(([, { isLive }]) => !isLive);
    if (oldest && this.byCard.size >= MOST_KEPT) this.byCard.delete(oldest[0]);

    const listenOn = isDirect(this.settings) ? this.settings.boundTo : "127.0.0.1";
    const preview = new Preview(this.server, terms, listenOn, earlierGone);
    // Previews on one host share its cookies.
    const entrance = { previews: [preview], cookie: `${KEY_NAME}_${preview.name}`, needsKey: this.needsKey };
    servePreviews(preview.http, () => entrance);
    this.byCard.set(key, preview);
    return preview;
  }

  private followCards({ changes, deletedGoals, goals }: Batch): void {
    for (const [key, preview] of this.byCard) {
      if (deletedGoals.includes(goalKeyOf(key))) {
        void preview.stop(say("preview.goalStopped"));
        this.byCard.delete(key);
      }
      const state = preview.isLive && changes.get(goalKeyOf(key))?.state;
      if (!state) continue;
      const terms = termsFor(goals, state, findCard(state, key));
      if ("why" in terms) void preview.stop(terms.why);
      else preview.follow(terms);
    }
  }

  private stopIdle(): void {
    const { idleSeconds } = this.settings;
    for (const preview of this.live()) {
      if (preview.status === "running" && Date.now() - preview.usedAt > idleSeconds * 1000)
        void preview.stop(say("preview.idle"));
    }
  }
}
