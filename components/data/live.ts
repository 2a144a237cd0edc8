import { useEffect, useState } from "react";
import type { Board, BoardChange, ServerMessages } from "@/lib/views/board";
import { applyChange, boardKey, runsShort } from "./board-cache";
import { type Connection, useConnection } from "./connection";
import { agentReads, cardReads, gateReads, goalReads, liveReads } from "./refresh";

/** Keeps every read fresh for as long as the page is open. */
export function useLiveReads({ socket, refresh }: Connection): void {
  useEffect(() => {
    const catchUp = (): void => refresh(...liveReads);
    const onChanged: ServerMessages["changed"] = ({ goal, gates, agents }) => {
      if (goal) refresh(...goalReads, ...cardReads);
      if (gates) refresh(...gateReads);
      if (agents) refresh(...agentReads);
      // What a card waits for depends on the agents too, and they are no goal's events.
      if (agents && !goal) refresh("getBoard", "filteredBoard", "getCard");
    };
    socket.on("connect", catchUp).on("changed", onChanged).connect();
    return () => void socket.off("connect", catchUp).off("changed", onChanged).disconnect();
  }, [socket, refresh]);
}

/** Applies a goal's changes to its cached board. */
export function useWatchGoal(goal: string): void {
  const { socket, client, refresh } = useConnection();
  useEffect(() => {
    const key = boardKey(goal);
    const watch = (): void => void socket.emit("watch", goal, () => refresh("getBoard"));
    function onBoard(change: BoardChange): void {
      if (change.goal !== goal) return;
      refresh(...cardReads, "getGoal");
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
