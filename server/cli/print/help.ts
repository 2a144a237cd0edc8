import { type Command, Help } from "commander";

const groups: Record<string, Record<string, string>> = {
  "Run it": {
    prove: "Judge this checkout's work, with no server",
    serve: "Serve the board, the API and MCP (the default)",
    doctor: "Check this machine and the server. `try` checks an agent",
    mcp: "Offer an agent's tools on standard input and output",
    run: "Turn one sentence into verified work, in this folder",
    converge: "Review and fix what is here, until nothing is found",
  },
  "Follow and decide": {
    follow: "Follow a goal, and answer its questions here",
    status: "Show each goal and what needs you",
    cards: "List a goal's cards",
    card: "Show a card and its verdict",
    gates: "List the open questions",
    answer: "Answer one",
  },
  "Work as an agent": {
    next: "Ask what to do: run, wait, ask or stop",
    claim: "Take a card, and get its packet and folder",
    heartbeat: "Keep its lease",
    writeback: "End the turn: done, continue, ask or hand off",
  },
};

export function examplesHelp(examples: string[]): string {
  return examples.length > 0 ? `\nExamples:\n${examples.map((example) => `  loopboard ${example}`).join("\n")}` : "";
}

export function topHelp(program: Command): string {
  const sections = Object.entries(groups).map(([title, verbs]) => {
    const lines = Object.entries(verbs).map(([name, summary]) => `  ${name.padEnd(11)}${summary}`);
    return `${title}:\n${lines.join("\n")}`;
  });
  const shown = Object.values(groups).flatMap(Object.keys);
  const others = program.commands.map((command) => command.name()).filter((name) => !shown.includes(name));
  return `Usage: loopboard [verb] [options]

${sections.join("\n\n")}

More:
${new Help().boxWrap(others.sort().join(", "), 78).replace(/^/gm, "  ")}
A verb takes --help for its options and examples, and --json for scripts.
Set LOOPBOARD_TOKEN to say who you are, and LOOPBOARD_URL for another server.
`;
}
