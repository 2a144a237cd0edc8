import type { OperationName } from "@/lib/operations";
import type { Flag, Verb } from "./verb";

/** What makes a common verb pleasant. A verb needs none of it. */
export interface Shortcuts extends Partial<Pick<Verb, "positionals" | "defaults" | "examples">> {
  /** They replace the derived flags for the same top-level fields. */
  flags?: Flag[];
}

const text = (name: string, field: string, help: string): Flag => ({ name, field, help, kind: "text" });
const list = (name: string, field: string, help: string): Flag => ({
  ...text(name, field, `${help} Repeat it for more.`),
  kind: "list",
});
const ending = (type: string, field: string, help: string): Flag => ({
  ...text(type, `continuation.${field}`, help),
  continuation: type,
});

export const shortcuts: Partial<Record<OperationName, Shortcuts>> = {
  next: { examples: ["next CART", "next CART --wait 60 && loopboard claim CART"] },
  claim: {
    examples: ["claim CART-12", "claim CART --json    # the goal's next card", "claim CART-12 --agent claude"],
  },
  heartbeat: { examples: ["heartbeat CART-12 --fence 1"] },
  release: { examples: ["release CART-12 --fence 1"] },
  writeback: {
    flags: [
      { name: "done", kind: "switch", continuation: "done", help: "The work is ready to be checked." },
      ending("continue", "note", "You need another turn. Say what is left."),
      ending("ask", "question", "Only a person can decide. Ask one concrete question."),
      list("option", "continuation.options", "With --ask: an answer to offer."),
      ending("handoff", "note", "Another agent should carry on. Say what it needs to know."),
      text("to", "continuation.to", "With --handoff: that agent's name."),
      { ...list("blocked", "continuation.on", "A card that has to be done first."), continuation: "blocked" },
      ending("replan", "reason", "The card is wrong as it stands. Say why."),
      { ...list("evidence", "evidence", "Something that you saw."), kind: "texts" },
      { name: "result", field: "result", kind: "json", help: "For a role card: its result, in the packet's shape." },
      text("symptom-at", "rootCause.symptomAt", "For a fix: the path:line where it showed, before your change."),
      text("cause-at", "rootCause.causeAt", "For a fix: the path:line of its cause, before your change."),
      list("why", "rootCause.whys", "For a fix: one step from symptom to cause."),
      text("rule", "rootCause.rule", "For a fix: what now holds for any such input."),
      text("symptom-note", "rootCause.symptomNote", "Why the symptom's file needs no change."),
    ],
    examples: [
      'writeback CART-12 --fence 1 --summary "Totals include tax." --done',
      'writeback CART-12 --fence 1 --summary "Unclear." --ask "Round up?" --option yes --option no',
      "writeback CART-12 --fence 1 --input writeback.json    # also for split and monitor",
    ],
  },
  gate: {
    flags: [list("option", "options", "An answer to offer.")],
    examples: ['gate CART-12 --fence 1 --question "Round up?" --option yes --option no'],
  },
  listGates: { defaults: { status: "open" }, examples: ["gates    # the open ones", "gates --status answered"] },
  answer: {
    positionals: ["gate", "option"],
    examples: ["answer CART-Q3 yes", 'answer CART-Q3 --text "Round half to even."'],
  },
  race: { examples: ["race CART-12 --agents claude --agents codex"] },
  settleRace: { positionals: ["card", "entry"], examples: ["settle-race CART-12", "settle-race CART-12 CART-14"] },
  comment: { examples: ['comment CART-12 --text "It should look like this." --attachments mock-up.png'] },
  askAbout: {
    positionals: ["card", "text"],
    examples: ['ask-about CART-12 "Why not round earlier?"    # then: loopboard card CART-12'],
  },
  readAttachment: { examples: ["read-attachment CART-12 server.log"] },
  detach: { examples: ["detach CART-12 mock-up.png"] },
  letThrough: { positionals: ["card", "path"], examples: ["let-through CART-12 docs/logo.psd"] },
  createGoal: {
    examples: ['create-goal --objective "Fix the cart" --workspace-repo . --checks-test "npm test"'],
  },
  startPreview: { examples: ["start-preview CART-12    # prints its address"] },
  createCard: { examples: ['create-card CART --kind fix --title "Totals leave out tax"'] },
  createSchedule: {
    examples: [
      'create-schedule CART --cron "0 9 * * MON" --card-kind chore --card-title "Upgrade the dependencies"',
      'create-schedule CART --every-seconds 86400 --card-title "Look at the new errors"',
    ],
  },
  editSchedule: { examples: ["edit-schedule CART S1 --paused", "edit-schedule CART S1 --no-paused"] },
  importCards: { examples: ["import-cards CART jira.csv --column backlog"] },
  createAgent: {
    examples: ["create-agent --name helper", `create-agent --name claude --runner '{"kind":"claude-code"}'`],
  },
  configureGoal: {
    examples: [
      "configure-goal CART --autopilot",
      "configure-goal CART --status paused",
      "configure-goal CART --forge-label agent",
    ],
  },
  deleteGoal: {
    flags: [{ name: "yes", kind: "switch", help: "Do not ask, even if it holds the only copy of some work." }],
    examples: ["export-goal CART cart.tar.gz && loopboard delete-goal CART --yes"],
  },
  exportEfficiency: { examples: ["export-efficiency CART --format html > cart.html"] },
  listPullRequests: { examples: ["pull-requests CART", "pull-requests CART --card CART-12"] },
  syncForge: { examples: ["sync-forge CART"] },
  listMemories: { examples: ['memories --search "time zones"'] },
  listFindings: { examples: ["findings CART", "findings CART --status watch"] },
  move: { positionals: ["card", "column"], examples: ["move CART-12 backlog"] },
};
