import type { Packet } from "./packet";

function section(heading: string, ...parts: (string | null | undefined | false)[]): string {
  const body = parts.filter(Boolean).join("\n");
  return body && `## ${heading}\n${body}`;
}

const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join("\n");
const globs = (label: string, patterns?: string[]): string =>
  patterns?.length ? `${label}: ${patterns.join(", ")}` : "";

function commandsOf({ card, checks }: Packet): string {
  const commands = Object.entries({
    "Set-up": checks.setup,
    Lint: checks.lint,
    Tests: checks.test,
    "Entry point": checks.entry,
    "This card's check": card.check,
    [`Metric, to ${checks.metric?.direction}imise`]: card.kind === "experiment" && checks.metric?.command,
  });
  return bullets(commands.flatMap(([label, command]) => (command ? `${label}: ${command}` : [])));
}

function howItIsJudged(packet: Packet): string {
  if (!packet.hasWorkspace)
    return "There is no repository. A person judges your summary and evidence, so put the result there.";
  return [
    "Saying that it is done proves nothing. The server checks your work in a clean checkout.",
    commandsOf(packet),
    ...packet.mustShow,
    packet.planning
      ? "All this is for the turns after your plan is approved."
      : "Work in this folder; you need not commit.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** A role changes no file. It needs the scope only to plan within it, or to place a test. */
function aboutTheFiles(packet: Packet): string[] {
  const { card, scope, role } = packet;
  const limits = [
    globs("The goal allows changes to", scope.allow),
    globs("A person has to approve any change to", scope.protect),
  ];
  const tests = globs("Files that count as tests", scope.tests);
  if (card.kind !== "role") {
    return [
      section("Scope", globs("Change only", card.writeScope), ...limits, tests),
      section("How your work is judged", howItIsJudged(packet)),
    ];
  }
  return [
    section("The scope of every card", ...(role === "planner" ? limits : [])),
    section("The project's checks", commandsOf(packet), role === "examiner" && tests),
  ];
}

const CONTINUATIONS = `It is {"summary":"what you did","continuation":…}, where the continuation is one of:
- {"type":"done"}: the work is finished and ready to be checked.
- {"type":"continue","note":"…"}: you need another turn.
- {"type":"ask","question":"…","options":["…"]}: only a person can decide. The answer reaches the next turn.
- {"type":"handoff","note":"…","to":"agent"}: another agent should carry on.
- {"type":"split","cards":[{"title":"…"}]}, {"type":"blocked","on":["KEY"]} or {"type":"replan","reason":"…"}: the plan has to change.`;

const ROOT_CAUSE = `A fix that is done also needs "rootCause": {"symptomAt":"path:line","causeAt":"path:line","whys":["…"],"rule":"what now holds for any such input"}.
Both places are lines of the code before your change. If the symptom's file needs no change, say why in "symptomNote".`;

const roleWriteback = (example: string): string =>
  `It is {"summary":"…","continuation":{"type":"done"},"result":…}, with a result of this shape:\n${example}`;

const PLAN_WRITEBACK = `It is {"summary":"the whole plan","continuation":{"type":"done"}}.
If only a person can settle what to plan for, the continuation is {"type":"ask","question":"…","options":["…"]}.`;

function aboutThePlan({ plan, card }: Packet): string {
  if (!plan?.approved) return section("The last plan, which is not approved", plan?.text);
  const advice = "Keep to it, and ask if it cannot work. No file that was changed while planning was kept.";
  return section("The approved plan", plan.text, card.kind !== "role" && `\n${advice}`);
}

function aboutAttachments({ attachments }: Packet, folder?: string): string {
  return section(
    "Attachments",
    attachments.length > 0 &&
      `People attached these. They are in ${folder} ($LOOPBOARD_ATTACHMENTS), and are no part of your work.`,
    bullets(attachments.map(({ name, type, bytes }) => `${name} (${type}, ${bytes} bytes)`)),
  );
}

function howToEnd(packet: Packet, channel: Channel): string {
  const file = `save it as a JSON file at ${channel.writebackFile}`;
  return [
    `End with exactly one writeback: ${channel.mcp ? `call Loopboard's \`writeback\` tool (without that tool, ${file})` : file}. Then stop.`,
    packet.resultExample ? roleWriteback(packet.resultExample) : packet.planning ? PLAN_WRITEBACK : CONTINUATIONS,
    packet.card.kind === "fix" && !packet.planning && ROOT_CAUSE,
  ]
    .filter(Boolean)
    .join("\n");
}

export interface Channel {
  mcp: boolean;
  writebackFile: string;
  /** The folder that holds them. */
  attachments?: string;
}

export function promptOf(
  packet: Packet,
  { conflicts, setupFailure }: { conflicts: string[]; setupFailure?: string | null },
  channel: Channel,
): string {
  const { card, handoff, decisions, cut } = packet;
  const said = decisions.map(({ by, question, text }) =>
    question ? `${question}\n  ${by} answered: ${text}` : `${by}: ${text}`,
  );
  return `${[
    `# ${card.key} (${card.kind === "role" ? packet.role : card.kind}): ${card.title}`,
    card.body,
    aboutAttachments(packet, channel.attachments),
    section("Your role", packet.instructions),
    aboutThePlan(packet),
    section(
      "The goal",
      packet.objective,
      bullets(packet.constraints),
      card.criterion && `This card serves: ${card.criterion}`,
      card.criterionCheck &&
        `That criterion holds when this exits with 0, which may take other cards too: ${card.criterionCheck}`,
      card.link,
    ),
    section("What people have decided", bullets(said)),
    section("Work that came before", bullets(packet.finished)),
    section("Memory", bullets(packet.memory)),
    section("The last handoff", handoff && `From ${handoff.from}: ${handoff.note}`),
    section("Evidence so far", bullets(packet.evidence)),
    section("Why it came back", packet.lastFailure),
    section(
      "Left out of your work",
      bullets(packet.heldBack),
      packet.heldBack.length > 0 &&
        "The checks run without these. Take a secret out of its file, and `git add -f` ignored source that the work needs.",
    ),
    section(
      "Conflicts",
      conflicts.length > 0 && `Resolve the conflict markers in: ${conflicts.slice(0, 50).join(", ")}`,
    ),
    section(
      "Set-up failed in this folder",
      typeof setupFailure === "string" && `Its output ended with:\n${setupFailure}`,
    ),
    ...aboutTheFiles(packet),
    section(
      "Shortened",
      cut.length > 0 &&
        `Cut to fit: ${cut.join(", ")}. Read them whole with the \`packet\` tool, or at $LOOPBOARD_URL/api/v1/cards/${card.key}/packet?full=true with the bearer token $LOOPBOARD_TOKEN.`,
    ),
    section("How to end your turn", howToEnd(packet, channel)),
  ]
    .filter(Boolean)
    .join("\n\n")}\n`;
}
