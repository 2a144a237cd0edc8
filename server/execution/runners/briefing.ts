import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TurnEvent } from "@/lib/model/agent";
import type { TurnRequest } from "./runner";

export const FRESH_SESSION: TurnEvent = {
  type: "notice",
  text: "The earlier session could not be resumed. A new one starts from the card's packet.",
};

export const NO_MCP: TurnEvent = {
  type: "notice",
  text: "The client is not connected to Loopboard's MCP server. It can still write back through the file.",
};

/** The prompt, with what the runner's own way of working makes necessary. */
export function briefing(
  turn: TurnRequest,
  { resumed, projectSettings }: { resumed: boolean; projectSettings?: boolean },
): string {
  const anew = turn.moved
    ? `This is a new turn. Your working folder is now ${turn.cwd}. Use no path or fence from an earlier turn.`
    : "This is a new turn, in the same folder. Use no fence, port or temporary file from an earlier turn.";
  // Clients leave these files out together with the repository's hooks, but reading them runs nothing.
  const guide =
    !projectSettings && !resumed && ["AGENTS.md", "CLAUDE.md"].find((name) => existsSync(join(turn.cwd, name)));
  const pointer = `Read ${guide} first: it holds this repository's instructions for agents.`;
  return [resumed && anew, turn.prompt, guide && pointer].filter(Boolean).join("\n\n");
}
