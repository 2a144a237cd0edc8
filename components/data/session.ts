import { useEffect } from "react";
import type { OperationName } from "@/lib/operations";
import type { ServerMessages } from "@/lib/views/board";
import type { Connection } from "./connection";

const RETRY_MS = 2000;
const peopleReads: OperationName[] = ["whoami", "listPeople", "listInvitations", "listTokens", "listAgents"];

/** Follows a change of role, brings back a socket that was turned away, and leaves the page once signed out. */
export function useSession({ socket, api, client, refresh }: Connection): void {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;

    function onConnect(): void {
      refresh(...peopleReads);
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

    const onDisconnect = (reason: string): void => void (reason === "io server disconnect" && onLost());
    const onChanged: ServerMessages["changed"] = ({ goal }) => void (goal === null && refresh(...peopleReads));
    socket.on("connect", onConnect).on("connect_error", onLost).on("disconnect", onDisconnect).on("changed", onChanged);
    return () => {
      clearTimeout(timer);
      socket.off("connect", onConnect).off("connect_error", onLost);
      socket.off("disconnect", onDisconnect).off("changed", onChanged);
    };
  }, [socket, api, client, refresh]);
}
