import { useRead } from "@/components/data/hooks";
import { msg } from "@/components/language";
import type { Role } from "@/lib/core/actor";

export const roleLabels: Record<Role, string> = { owner: msg("Owner"), member: msg("Member"), viewer: msg("Viewer") };

export const roleHints: Record<Role, string> = {
  owner: msg("Works as a member does, and manages people, agents and webhooks."),
  member: msg("Works on goals and cards, and answers questions. Through checks, a member can run code on the server."),
  viewer: msg("Reads every goal, and changes nothing."),
};

/** The role of the person who is signed in, once it is known. It only tidies the page: the server has the last word. */
export function useMyRole(): Role | undefined {
  return useRead("whoami", {}, { staleTime: Number.POSITIVE_INFINITY }).data?.role;
}
