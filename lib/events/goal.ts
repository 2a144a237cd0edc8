import { z } from "zod";
import { clip, clipStart, shortCommit } from "@/lib/core/text";
import { moment, type Parameter, say, sentences, shortened, word } from "@/lib/messages/message";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { type Figures, figuresSchema, reportSchema } from "@/lib/model/figures";
import { askedSchema, gateForAgents } from "@/lib/model/gate";
import {
  deliveryResultSchema,
  goalStatusSchema,
  planSchema,
  storedControlsSchema,
  storedGoalSchema,
  storedTermsSchema,
} from "@/lib/model/goal";
import { pinsSchema } from "@/lib/model/sandbox";
import { openedWorkspaceSchema } from "@/lib/model/settings";
import { visibleChecks } from "@/lib/model/verdict";
import { brief, event, fieldNames, nothing } from "./define";

const ofGate = z.object({ gate: z.string() });
const withWorkspace = z.object({ workspace: openedWorkspaceSchema });

export const arrivalSchema = z.object({
  /** Its key in the install that exported it. */
  from: z.string(),
  exportedAt: z.string(),
  workspace: openedWorkspaceSchema.nullable(),
});

const levelOf = ({ level }: Figures): Parameter => level ?? word("unknown");

export const goalEvents = {
  "goal.created": event(
    z.object({ goal: storedGoalSchema, tip: maybeString }),
    ({ goal }) => say("event.goalCreated", { objective: clip(goal.objective, 200) }),
    {
      forAgents: (data) => ({ ...data, goal: { ...data.goal, checks: visibleChecks(data.goal.checks) } }),
    },
  ),
  "goal.proposed": event(z.object({ folder: maybeString, approved: z.boolean() }), ({ approved }) =>
    say(approved ? "event.goalApproved" : "event.goalProposed"),
  ),
  "goal.amended": event(
    z.object({ terms: storedTermsSchema, changed: strings, criteriaMade: z.number() }),
    ({ changed }) => say("event.goalAmended", { changed: fieldNames(changed) }),
    {
      forAgents: (data) => ({ ...data, terms: { ...data.terms, checks: visibleChecks(data.terms.checks) } }),
    },
  ),
  "goal.configured": event(storedControlsSchema, ({ autopilot, ...rest }) =>
    autopilot === undefined
      ? say("event.goalConfigured", { fields: fieldNames(Object.keys(rest)) })
      : say(autopilot ? "event.autopilotOn" : "event.autopilotOff"),
  ),
  "goal.status_changed": event(z.object({ status: goalStatusSchema }), ({ status }) =>
    say("event.goalStatus", { status: word(status) }),
  ),
  "goal.archived": event(z.object({ archived: z.boolean() }), ({ archived }) =>
    say(archived ? "event.goalArchived" : "event.goalUnarchived"),
  ),
  "goal.loaded": event(arrivalSchema, ({ from, exportedAt }) =>
    say("event.goalLoaded", { from, exportedAt: moment(exportedAt) }),
  ),
  "goal.released": event(nothing, () => say("event.goalReleased")),
  "files.pinned": event(z.object({ pins: pinsSchema }), () => say("event.filesPinned"), {
    forAgents: () => ({ pins: {} }),
  }),

  "workspace.opened": event(withWorkspace.extend({ tip: z.string() }), ({ workspace: { branch } }) =>
    say("event.workspaceOpened", { branch }),
  ),
  "workspace.restored": event(withWorkspace, ({ workspace: { branch } }) => say("event.workspaceRestored", { branch })),
  "workspace.upgraded": event(withWorkspace, () => say("event.workspaceUpgraded")),
  "workspace.moved": event(withWorkspace, () => say("event.workspaceMoved")),
  "workspace.cloned": event(z.object({ gitDir: z.string() }), () => say("event.workspaceCloned")),
  "branch.followed": event(z.object({ baseBranch: z.string(), userRepo: z.string().optional() }), ({ baseBranch }) =>
    say("event.branchFollowed", { baseBranch }),
  ),

  "round.reported": event(figuresSchema, (figures) =>
    say("event.roundReported", { level: levelOf(figures), solved: figures.solved, total: figures.total }),
  ),
  "round.closed": event(
    z.object({ report: reportSchema.omit({ turnsOfUnknownCost: true, turnsOfUnknownTokens: true }) }),
    ({ report }) => say("event.roundClosed", { round: report.round, level: levelOf(report) }),
  ),

  "delivery.started": event(planSchema.and(z.object({ gate: z.string().optional() })), ({ kind, commit }) =>
    say("event.deliveryStarted", { kind: word(kind), commit: shortCommit(commit) }),
  ),
  "delivery.launched": event(nothing, () => say("event.deliveryLaunched")),
  "delivery.pushed": event(nothing, () => say("event.deliveryPushed")),
  "delivery.finished": event(
    deliveryResultSchema,
    ({ ok, detail }) =>
      sentences(say(ok ? "event.delivered" : "event.deliveryFailed"), shortened(detail, 300, clipStart)),
    {
      forAgents: ({ ok }) => ({ ok, detail: "" }),
    },
  ),

  "gate.opened": event(askedSchema, ({ question }) => say("event.asked", { question: brief(question) }), {
    forAgents: gateForAgents,
  }),
  "gate.joined": event(ofGate, ({ gate }) => say("event.gateJoined", { gate })),
  "gate.restored": event(ofGate, ({ gate }) => say("event.gateRestored", { gate })),
  "gate.left": event(ofGate, ({ gate }) => say("event.gateLeft", { gate })),
  "gate.answered": event(
    ofGate.extend({ option: maybeString, text: maybeString, said: phrase, attachments: strings.optional() }),
    ({ gate, said }) => say("event.answered", { gate, said: brief(said) }),
  ),
  "gate.notified": event(ofGate.extend({ webhook: z.string(), delivered: z.boolean() }), ({ gate, delivered }) =>
    say(delivered ? "event.webhookTold" : "event.webhookFailed", { gate }),
  ),
  "gate.withdrawn": event(ofGate.extend({ reason: phrase }), ({ gate, reason }) =>
    say("event.withdrew", { gate, reason }),
  ),
};
