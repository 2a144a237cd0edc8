import { moment, say } from "@/lib/messages/message";
import { Refusal } from "@/lib/messages/refusal";
import type { Issue, Remark, Reply, Standing } from "@/lib/model/forge";
import type { Proposal } from "@/lib/model/goal";

/**
 * One repository on GitHub or its like: all that the rest of Loopboard knows of such a place. Each call may be made
 * again after any failure, and then posts nothing twice. Each rejects with a refusal that says why.
 */
export interface Forge {
  /** The open ones, oldest first. */
  issues(label?: string): Promise<Issue[]>;
  /** Null where it is no longer in this repository. */
  issue(number: number): Promise<Issue | null>;
  /** False too where that cannot be learnt. */
  mayWrite(person: string): Promise<boolean>;
  /** Opens a pull request, or gives the one that is open from that branch this description. */
  propose(proposal: Proposal, description: string): Promise<{ number: number; url: string }>;
  /** Of one that is no longer open, only the state is read. */
  pullRequest(number: number): Promise<{ standing: Partial<Standing>; remarks: FoundRemark[] }>;
  reply(number: number, reply: Reply): Promise<void>;
}

/** A check's text is its log, which is fetched only if it is wanted. */
export type FoundRemark = Omit<Remark, "text"> & { text(): Promise<string> };

/** The forge has said that nothing more may be asked until then. */
export class RateLimited extends Refusal {
  constructor(readonly until: number) {
    super({ code: "workspace_unavailable", detail: say("forge.rateLimited", { until: moment(until) }) });
  }
}
