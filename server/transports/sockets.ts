import type { Server as HttpServer } from "node:http";
import { Server, type Socket } from "socket.io";
import { type Actor, callerKind } from "@/lib/core/actor";
import { redactDeep } from "@/lib/core/redact";
import { deliveryApproval } from "@/lib/decisions/delivery/ask";
import { typeOf } from "@/lib/events/log";
import { renderFor } from "@/lib/messages/reader";
import { english, rendered } from "@/lib/messages/render";
import { goalRef } from "@/lib/model/fields";
import { andViewers, peers } from "@/lib/operations/declare";
import type { ClientMessages, ServerMessages } from "@/lib/operations/replies";
import { boardChange } from "@/lib/views/board";
import { refuseForeign } from "@/server/auth/guard";
import type { Sessions } from "@/server/auth/sessions";
import type { Batch, GoalChange } from "@/server/engine/batch";
import type { Runtime } from "@/server/jobs/runtime";

const PEOPLE = "people";
const listeners = andViewers(peers);

const roomOf = (goal: string): string => `goal/${goal}`;

interface Watcher {
  actor: Actor;
}

function authorizationOf({ handshake: { auth, headers } }: Socket): string | undefined {
  return typeof auth.token === "string" ? `Bearer ${auth.token}` : headers.authorization;
}

export function attachSockets(
  http: HttpServer,
  { engine, host, tokens, publicUrl }: Runtime,
  sessions: Sessions,
  boundTo: string,
): Server {
  const io = new Server<ClientMessages, ServerMessages, Record<string, never>, Watcher>(http, {
    serveClient: false,
    maxHttpBufferSize: 10_000,
    allowRequest(request, allow) {
      const problem = refuseForeign(request.headers, boundTo, publicUrl);
      allow(problem && english(problem.detail), problem === null);
    },
  });

  io.use((socket, next) => {
    const actor = sessions.identify(authorizationOf(socket));
    if (!actor || !listeners.includes(callerKind(actor))) {
      return next(new Error("Sign in, or give a person's or an agent's token as auth.token."));
    }
    socket.data.actor = actor;
    next();
  });

  function confirm(socket: Socket): boolean {
    const actor = sessions.identify(authorizationOf(socket));
    if (actor) socket.data.actor = actor;
    else socket.disconnect(true);
    return Boolean(actor);
  }

  io.on("connection", (socket) => {
    // It may have been revoked since the handshake, when it was not yet among the sockets.
    if (!confirm(socket)) return;
    const { actor } = socket.data;
    if (actor.kind === "person") socket.join(PEOPLE);
    socket.on("watch", (goal, reply) => {
      void engine
        .read(actor, (goals) => {
          const state = goals.get(goalRef.safeParse(goal).data ?? "");
          for (const room of socket.rooms) if (room.includes("/")) socket.leave(room);
          if (state) socket.join(roomOf(state.goal.key));
          if (typeof reply === "function") reply(state?.seq ?? null);
        })
        .catch(() => socket.conn.close());
    });
  });

  tokens.on("changed", () => {
    for (const socket of io.sockets.sockets.values()) confirm(socket);
    io.to(PEOPLE).emit("changed", { goal: null, gates: false, agents: false });
  });

  /** Those who would be sent the same share one view. A person who holds a card has their own, which says "You". */
  const sendBoard = (batch: Batch, goal: string, { state, fromSeq, events }: GoalChange): void => {
    const audiences = new Map<string, { actor: Actor; reader: unknown; ids: string[] }>();
    for (const id of io.sockets.adapter.rooms.get(roomOf(goal)) ?? []) {
      const { data, handshake } = io.sockets.sockets.get(id) as Socket<ClientMessages, ServerMessages, never, Watcher>;
      const { kind, name, role } = data.actor;
      const holds = kind === "person" && state.cards.in("running").some(({ turns }) => turns.lease?.holder === name);
      const seen = { actor: { kind, role, name: holds ? name : "" }, reader: handshake.auth.reader };
      const audience = audiences.get(JSON.stringify(seen)) ?? { ...seen, ids: [] as string[] };
      audiences.set(JSON.stringify(seen), audience);
      audience.ids.push(id);
    }
    for (const { actor, reader, ids } of audiences.values()) {
      const change = rendered(boardChange(state, fromSeq, events, batch.contextFor(actor)), renderFor(reader));
      io.to(ids).emit("board", actor.role === "viewer" ? redactDeep(change, host.redact) : change);
    }
  };

  const announce = (batch: Batch): void => {
    if (batch.changedAgents.size > 0) io.to(PEOPLE).emit("changed", { goal: null, gates: false, agents: true });
    for (const goal of batch.deletedGoals) io.to(PEOPLE).emit("changed", { goal, gates: true, agents: true });
    for (const [goal, change] of batch.changes) {
      sendBoard(batch, goal, change);
      const types = change.events.filter((event) => !typeOf(event).transient).map(({ type }) => type);
      if (types.length === 0 || !io.sockets.adapter.rooms.has(PEOPLE)) continue;
      const about = (pattern: RegExp): boolean => types.some((type) => pattern.test(type));
      // A merge's question shows its cards as they stand.
      const gates = about(/^(gate|goal)\./) || deliveryApproval.open(change.state).length > 0;
      io.to(PEOPLE).emit("changed", { goal, gates, agents: about(/^(lease|turn|verdict)\./) });
    }
  };
  engine.on("committed", announce);
  host.artifacts.on("appended", (id) => io.to(PEOPLE).emit("artifact", { id }));
  return io;
}
