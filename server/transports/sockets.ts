import type { Server as HttpServer } from "node:http";
import { Server, type Socket } from "socket.io";
import { type Actor, callerKind } from "@/lib/core/actor";
import { redactDeep } from "@/lib/core/redact";
import { typeOf } from "@/lib/events/log";
import { goalRef } from "@/lib/model/fields";
import { andViewers, peers } from "@/lib/operations/declare";
import { type BoardChange, boardChange, type ClientMessages, type ServerMessages } from "@/lib/views/board";
import { refuseForeign } from "@/server/auth/guard";
import type { Sessions } from "@/server/auth/sessions";
import type { Batch, GoalChange } from "@/server/engine/batch";
import type { Runtime } from "@/server/jobs/runtime";

const PEOPLE = "people";
const listeners = andViewers(peers);

const roomOf = (goal: string, audience: Actor["kind"] | "viewer"): string => `${goal}/${audience}`;
const ownRoomOf = (goal: string, person: string): string => `${goal}/person/${person}`;

interface Watcher {
  actor: Actor;
  goal?: string;
}

/** Puts a socket in the rooms of its goal that fit what its caller is now. */
function seat(socket: Socket): void {
  const { actor, goal }: Watcher = socket.data;
  for (const room of socket.rooms) if (room.includes("/")) socket.leave(room);
  if (!goal) return;
  if (actor.role === "viewer") socket.join(roomOf(goal, "viewer"));
  else if (actor.kind === "person") socket.join([roomOf(goal, "person"), ownRoomOf(goal, actor.name)]);
  else socket.join(roomOf(goal, actor.kind));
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
      allow(problem?.detail, problem === null);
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
      void engine.read(actor, (goals) => {
        const state = goals.get(goalRef.safeParse(goal).data ?? "");
        socket.data.goal = state?.goal.key;
        seat(socket);
        if (typeof reply === "function") reply(state?.seq ?? null);
      });
    });
  });

  tokens.on("changed", () => {
    for (const socket of io.sockets.sockets.values()) if (confirm(socket)) seat(socket);
    io.to(PEOPLE).emit("changed", { goal: null, gates: false, agents: false });
  });

  /** One view serves each kind of caller, but for a person who holds one of the cards, which then says "You". */
  const sendBoard = (batch: Batch, goal: string, { state, fromSeq, events }: GoalChange): void => {
    const { rooms } = io.sockets.adapter;
    const viewOf = (kind: Actor["kind"], name = ""): BoardChange =>
      boardChange(state, fromSeq, events, batch.contextFor({ kind, name }));
    if (rooms.has(roomOf(goal, "agent"))) io.to(roomOf(goal, "agent")).emit("board", viewOf("agent"));
    if (rooms.has(roomOf(goal, "viewer")))
      io.to(roomOf(goal, "viewer")).emit("board", redactDeep(viewOf("person"), host.redact));
    if (!rooms.has(roomOf(goal, "person"))) return;
    const shared = viewOf("person");
    const held = shared.cards.flatMap(({ card: { lease } }) => (lease?.holderKind === "person" ? lease.holder : []));
    const holders = [...new Set(held)].filter((name) => rooms.has(ownRoomOf(goal, name)));
    for (const name of holders) io.to(ownRoomOf(goal, name)).emit("board", viewOf("person", name));
    const served = holders.map((name) => ownRoomOf(goal, name));
    io.to(roomOf(goal, "person")).except(served).emit("board", shared);
  };

  const announce = (batch: Batch): void => {
    if (batch.changedAgents.size > 0) io.to(PEOPLE).emit("changed", { goal: null, gates: false, agents: true });
    for (const [goal, change] of batch.changes) {
      sendBoard(batch, goal, change);
      const types = change.events.filter((event) => !typeOf(event).transient).map(({ type }) => type);
      if (types.length === 0 || !io.sockets.adapter.rooms.has(PEOPLE)) continue;
      const about = (pattern: RegExp): boolean => types.some((type) => pattern.test(type));
      io.to(PEOPLE).emit("changed", { goal, gates: about(/^gate\./), agents: about(/^(lease|turn|verdict)\./) });
    }
  };
  engine.on("committed", announce);
  host.artifacts.on("appended", (id) => io.to(PEOPLE).emit("artifact", { id }));
  return io;
}
