import { option } from "@/lib/gate/questions";
import { raiseGate } from "@/lib/gate/raise";
import type { GoalState } from "@/lib/goal/state";
import type { Decision } from "@/lib/log/events";
import installers from "./installers.json";

/** Why a machine has no sandbox, and the one command that gives it one, where there is such a command. */
export interface Lack {
  cause: string;
  command: string | null;
}

interface LinuxMachine {
  installed: boolean;
  isRoot: boolean;
  hasProgram(name: string): boolean;
  /** As on Ubuntu since 24.04, where only a program with a profile may make a user namespace. */
  appArmorRestricts: boolean;
  namespacesOff: boolean;
}

const PROFILE = "abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }";

export function commandToMend(machine: LinuxMachine): string | null {
  const sudo = machine.isRoot ? "" : "sudo ";
  const install = Object.entries(installers).find(([manager]) => machine.hasProgram(manager))?.[1];
  if (!machine.installed && !install) return null;
  const steps = [
    !machine.installed && `${sudo}${install}`,
    machine.namespacesOff && `${sudo}sysctl -w user.max_user_namespaces=15000`,
    machine.appArmorRestricts &&
      !machine.isRoot &&
      `echo '${PROFILE}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`,
  ];
  return steps.filter(Boolean).join(" && ") || null;
}

const ALTERNATIVE = "If Loopboard already runs in a container, you can start it with LOOPBOARD_SANDBOX=off.";

export function describeLack({ cause, command }: Lack): string {
  const remedy = command ? `Run \`${command}\` to get one.` : "On Linux it needs bubblewrap, and user namespaces.";
  return [`No sandbox can start on this machine: ${cause}`, remedy, ALTERNATIVE].join("\n\n");
}

export const WAITS_FOR_SANDBOX = "Waits for a sandbox";

/** It is about the machine, so one question stands for every goal. People and outside agents work on meanwhile. */
export function* askForSandbox(state: GoalState, goals: Iterable<GoalState>, lack: Lack): Decision {
  if ([...goals].some(({ openGates }) => openGates.about("sandbox").length > 0)) return;
  yield* raiseGate(state, null, {
    purpose: { type: "sandbox" },
    blocksNothing: true,
    question: "Agents and checks wait for a sandbox. Can an owner install one on the server?",
    context: describeLack(lack),
    recommendation: "Once a sandbox works, this question withdraws itself and the work goes on. No restart is needed.",
    options: [option("retry", "Look again", "If there is still no sandbox, you are asked again.")],
  });
}

export function* withdrawSandboxQuestion(state: GoalState, isOff: boolean): Decision {
  const reason = isOff ? "The sandbox was turned off." : "The sandbox works.";
  for (const { key } of state.openGates.about("sandbox")) yield { type: "gate.withdrawn", data: { gate: key, reason } };
}
