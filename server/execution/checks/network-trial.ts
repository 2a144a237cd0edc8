import { LRUCache } from "lru-cache";
import { idsWith } from "@/lib/oracle/reports/compare";
import { metBusyPort } from "@/lib/oracle/rows/must-pass";
import { digest } from "@/server/base/digest";
import { canOwnNetwork, type Missed, type OwnNetwork } from "@/server/execution/sandbox/network";
import type { Result } from "./run";

/** What needed the machine's network once, such as a first download, may not need it for ever. */
const RETRIAL_MS = 30 * 60_000;

/** By project and command: those that take turns. */
const needsMachine = new LRUCache<string, true>({ max: 5000, ttl: RETRIAL_MS });
/** By project: what its runs have shown. */
const projects = new LRUCache<string, { network: OwnNetwork; suiteIsAlike: boolean }>({ max: 1000 });

/** What no counter shows: an address of the machine's that could not be bound. */
const LACKS_ADDRESS = /EADDRNOTAVAIL|cannot assign requested address|ENETUNREACH|network is unreachable/i;

export interface Attempt {
  /** Null where it was stopped for what it missed, or could not start. */
  result: Result | null;
  missed: Missed;
}

interface Terms {
  /** Stands for the repository, and for all that its results depend on. */
  project: string;
  command: string;
  isSuite: boolean;
  apart(network: OwnNetwork): Promise<Attempt>;
  inTurn(): Promise<Result>;
}

const outcomeOf = ({ exitCode, report }: Result): string =>
  digest(exitCode, report && idsWith(report, "failed").sort());

/**
 * Tries a command in a network of its own, where it can run beside others. The result stands only if the command missed
 * nothing there. Otherwise it runs again in the machine's network, and from then on takes turns.
 */
export async function runWhereItCan({ project, command, isSuite, apart, inTurn }: Terms): Promise<Result> {
  const key = digest(project, command);
  if (needsMachine.has(key) || !(await canOwnNetwork())) return inTurn();
  const known = projects.get(project) ?? { network: "own", suiteIsAlike: false };
  projects.set(project, known);

  let { network } = known;
  let { result, missed } = await apart(network);
  if (missed === "port" && network === "own" && (!result || result.exitCode === 0)) {
    // It may have skipped what needs the machine's database. The guard tells that from waiting for its own server.
    network = known.network = "guarded";
    ({ result, missed } = await apart(network));
  }
  if (result?.trouble === "setup") return result;
  if (!result || missed === "machine" || (result.exitCode !== 0 && LACKS_ADDRESS.test(result.output))) {
    needsMachine.set(key, true);
    return inTurn();
  }
  if (result.exitCode === 0) {
    known.suiteIsAlike ||= isSuite;
    return result;
  }

  const metNetwork = missed === "port" || (network === "guarded" && metBusyPort(result.exitCode, result.output));
  // A suite may also fail for what it merely finds absent, such as an interface, until one run has shown otherwise.
  const isUntried = isSuite && !known.suiteIsAlike && !result.trouble;
  if (!metNetwork && !isUntried) return result;
  const shared = await inTurn();
  const isAlike = outcomeOf(shared) === outcomeOf(result);
  const isFlaky = !isAlike && !metNetwork && (await apart(network)).result?.exitCode === 0;
  if (isAlike || isFlaky) known.suiteIsAlike ||= isSuite;
  else needsMachine.set(key, true);
  return isFlaky ? result : shared;
}
