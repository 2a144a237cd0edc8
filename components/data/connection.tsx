"use client";

import { type Query, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { type CSSProperties, createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { io, type Socket } from "socket.io-client";
import { Toaster } from "sonner";
import { t } from "@/components/language";
import { useStored } from "@/components/ui/browser";
import type { OperationName, OutputOf } from "@/lib/operations";
import type { Board, BoardChange, ClientMessages, ServerMessages } from "@/lib/operations/replies";
import { type Api, apiOf, problemOf, type Routes, readerOfPage, storedToken } from "./api";
import { applyChange, boardKey, runsShort } from "./board-cache";
import { useDoubleClickGuard } from "./once";

type Read = OperationName | "transcript" | "filteredBoard";

type Refresh = (...names: Read[]) => void;

const PAUSE_MS = 200;

/** Reads operations again, in batches, so that a busy goal costs a few requests a second and starves none. */
function refresherOf(client: QueryClient): Refresh {
  let pending = new Set<unknown>();
  let draining = false;

  async function drain(): Promise<void> {
    draining = true;
    while (pending.size > 0) {
      const names = pending;
      pending = new Set();
      const predicate = (query: Query): boolean => names.has(query.queryKey[0]);
      // A read that is under way may be older than the change, so it cannot stand in for a new one.
      const underWay = client.getQueryCache().findAll({ predicate, fetchStatus: "fetching" });
      await Promise.allSettled(underWay.map((query) => query.promise));
      await client.invalidateQueries({ predicate });
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    draining = false;
  }

  return (...names) => {
    for (const name of names) pending.add(name);
    if (!draining) void drain();
  };
}

const goalReads: OperationName[] = ["listGoals", "getGoal", "previewHandOver"];
const gateReads: OperationName[] = ["listGates", "getGate"];
const agentReads: OperationName[] = ["listAgents", "getAgent"];
const cardReads: Read[] = [
  "filteredBoard",
  "getCard",
  "listCards",
  "cardHistory",
  "listTranscripts",
  "listEvents",
  "getEfficiency",
  "getDashboard",
  "getSpend",
  "getLoop",
  "listFindings",
  "listSchedules",
  "getOverview",
  "listExperiments",
  "getForge",
  "listPullRequests",
];
const peopleReads: OperationName[] = ["whoami", "listPeople", "listInvitations", "listTokens", "listAgents"];
const liveReads = [...goalReads, ...gateReads, ...agentReads, ...cardReads];

/** What a write of this page may have changed. */
export const writtenReads: Read[] = [...liveReads, "listMemories", "listWebhooks"];

/** The page's ways to the server, and its cache of what came back. */
interface Connection {
  api: Api;
  client: QueryClient;
  refresh: Refresh;
  socket: Socket<ServerMessages, ClientMessages>;
}

function connectionOf(routes: Routes): Connection {
  const client = new QueryClient({
    defaultOptions: {
      // The server is usually on this machine, so it can be reached with no network.
      queries: { networkMode: "always", retry: (count, error) => count < 1 && problemOf(error).code === "unavailable" },
      mutations: { networkMode: "always" },
    },
  });
  const socket = io({
    autoConnect: false,
    transports: ["websocket"],
    reconnectionDelayMax: 3000,
    auth: (give) => give({ token: storedToken(), reader: readerOfPage() }),
  });
  return { api: apiOf(routes), client, refresh: refresherOf(client), socket };
}

const ConnectionContext = createContext<Connection | null>(null);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) throw new Error("This component needs <Providers> above it.");
  return connection;
}

/** Applies a goal's changes to its cached board. */
export function useWatchGoal(goal: string): void {
  const { socket, client, refresh } = useConnection();
  useEffect(() => {
    const key = boardKey(goal);
    const watch = (): void => void socket.emit("watch", goal, () => refresh("getBoard", "listLabels", "getCardDiff"));
    function onBoard(change: BoardChange): void {
      if (change.goal !== goal) return;
      refresh(...cardReads, "getGoal");
      if (change.types.some((type) => type === "card.created" || type === "card.edited")) refresh("listLabels");
      if (change.types.includes("turn.settled") || change.types.includes("card.moved")) refresh("getCardDiff");
      const board = client.getQueryData<Board>(key);
      if (board && board.seq >= change.seq) return;
      const next = board?.seq === change.fromSeq ? applyChange(board, change) : null;
      if (next) client.setQueryData(key, next);
      // A read that is under way would put an older board back.
      if (!next || runsShort(next) || client.isFetching({ queryKey: key })) refresh("getBoard");
    }
    socket.on("connect", watch).on("board", onBoard);
    if (socket.connected) watch();
    return () => void socket.off("connect", watch).off("board", onBoard);
  }, [goal, socket, client, refresh]);
}

export type Link = "connecting" | "live" | "offline" | "refused";

export function useLink(): Link {
  const { socket } = useConnection();
  const [link, setLink] = useState<Link>("connecting");
  useEffect(() => {
    // An inactive socket was turned away, and does not try again by itself.
    const update = (): void => setLink(socket.connected ? "live" : socket.active ? "offline" : "refused");
    socket.on("connect", update).on("disconnect", update).on("connect_error", update);
    return () => void socket.off("connect", update).off("disconnect", update).off("connect_error", update);
  }, [socket]);
  return link;
}

const RETRY_MS = 2000;

/** Keeps every read fresh, brings back a socket that was turned away, and leaves the page once signed out. */
function useLiveReads({ socket, api, client, refresh }: Connection): void {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;

    function onConnect(): void {
      refresh(...liveReads, ...peopleReads);
      void client.invalidateQueries({ predicate: ({ state }) => state.status === "error" });
    }

    // socket.io retries a server that is away or answers 503. It gives up on one that ends or refuses the socket.
    function onLost(): void {
      if (socket.active) return;
      clearTimeout(timer);
      timer = setTimeout(() => socket.connect(), RETRY_MS);
      // If the token is the cause, this call signs the browser out.
      api("whoami", {}).catch(() => {});
    }

    const onChanged: ServerMessages["changed"] = ({ goal, gates, agents }) => {
      refresh(...(goal ? [...goalReads, ...cardReads] : peopleReads));
      if (gates) refresh(...gateReads);
      if (agents) refresh(...agentReads);
      // What a card waits for depends on the agents too, and they are no goal's events.
      if (agents && !goal) refresh("getBoard", "filteredBoard", "getCard");
    };
    const onDisconnect = (reason: string): void => void (reason === "io server disconnect" && onLost());
    socket.on("connect", onConnect).on("connect_error", onLost).on("disconnect", onDisconnect).on("changed", onChanged);
    socket.connect();
    return () => {
      clearTimeout(timer);
      socket.off("connect", onConnect).off("connect_error", onLost);
      socket.off("disconnect", onDisconnect).off("changed", onChanged).disconnect();
    };
  }, [socket, api, client, refresh]);
}

/** When another tab signs in as someone else, this one must not go on showing the last person's drafts. */
function useOnePerson({ api, client }: Connection): void {
  const token = useStored(storedToken, null);
  useEffect(() => {
    const known = client.getQueryData<OutputOf<"whoami">>(["whoami", {}]);
    if (!token || !known) return;
    api("whoami", {}).then(
      ({ name }) => name !== known.name && location.reload(),
      () => {},
    );
  }, [token, api, client]);
}

const toastTokens = {
  "--normal-bg": "var(--color-raised)",
  "--normal-text": "var(--color-ink)",
  "--normal-border": "var(--color-line-strong)",
  fontFamily: "var(--font-sans)",
} as CSSProperties;

export function Providers({ routes, children }: { routes: Routes; children: ReactNode }): ReactNode {
  const [connection] = useState(() => connectionOf(routes));
  useLiveReads(connection);
  useOnePerson(connection);
  useDoubleClickGuard();

  return (
    <ConnectionContext value={connection}>
      <QueryClientProvider client={connection.client}>
        <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
        <Toaster position="bottom-center" style={toastTokens} duration={6000} containerAriaLabel={t("Notifications")} />
      </QueryClientProvider>
    </ConnectionContext>
  );
}
