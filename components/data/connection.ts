import { QueryClient } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import { io, type Socket } from "socket.io-client";
import type { ClientMessages, ServerMessages } from "@/lib/views/board";
import { type Api, apiOf, problemOf, type Routes, readerOfPage } from "./api";
import { type Refresh, refresherOf } from "./refresh";
import { storedToken } from "./token";

/** The page's ways to the server, and its cache of what came back. */
export interface Connection {
  api: Api;
  client: QueryClient;
  refresh: Refresh;
  socket: Socket<ServerMessages, ClientMessages>;
}

export function connectionOf(routes: Routes): Connection {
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

export const ConnectionContext = createContext<Connection | null>(null);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) throw new Error("This component needs <Providers> above it.");
  return connection;
}
