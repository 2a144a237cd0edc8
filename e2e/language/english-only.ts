/** Files whose words are for agents, the terminal, the log, other programs or an export. */
export const SILENT_FILES = [
  /\/testing\.ts$|\/test-turn\.ts$/,
  /^lib\/packet\//,
  /^lib\/core\/(find-secret|secret-values)\.ts$/,
  /^lib\/roles\/(critic|executor|goal|memory|monitor|reviewer|synthesis)\.ts$/,
  /^lib\/(efficiency\/export|deliver\/description|oracle\/reports\/junit)\.ts$/,
  /^server\/(store|sample|metrics)\//,
  /^server\/(serve|active|settings|log|log-commits|http\/listen|data-lock|data-folder|http\/openapi|execution\/runners\/briefing)\.ts$/,
  /^server\/(backup\/|worker\/(connect|relay|work)\.ts$|dispatch\/(archive|door|job|queue|role)\.ts$)/,
  /^server\/execution\/runners\/llm\/(board-tools|files|history|step|tools)\.ts$/,
  /^server\/execution\/sandbox\/(caches|clients|places|seatbelt)\.ts$/,
];

/** Functions whose arguments no person reads in the browser. */
export const SILENT_CALLS =
  /^(describe|meta|log|logError|warn|error|info|RegExp|startsWith|endsWith|includes|split|git)$/;

export const COMMAND = /^(`?(npm|npx|pnpm|yarn|node|cargo|go|uv|python3|pytest|export|exec) |\{0\} -m |--|Bearer\b)/;

/** Other literals that need no Chinese. One that ends in `*` stands for all that start so. */
export const englishOnly = [
  // Names.
  ...["Claude Code", "Codex", "Cursor", "Gemini CLI", "Anthropic", "Cargo", "Go", "Vitest", "Jest", "Mocha"],
  ...["Loopboard", "Makefile"],
  // For programs.
  ...["Refusal", "Quotes", "Authorization", "checked out", " and ", "a an and are*", "scripts jest*"],
  ...[
    "{0}import os*",
    "to=$1*",
    "echo allowed*",
    "abi <abi*",
    "sudo ",
    "echo '{0}' | sudo*",
    "found=$(*",
    "git-lfs *",
    "GIT_*",
    "git -c *",
    "ref: *",
    "Agent",
    'filter "lfs"',
    "A service has only its handler.",
  ],
  ...["objective check checks*", "text question reason*", "File", "Directory", "attachment; *", "update {0} {1}\n"],
  ...["localStorage.setItem*", "<!doctype html><meta*", "default-src *", "(cd {0} && {1})"],
  // For the terminal.
  ...["such as https://board*", "The public URL must*"],
  // In the API's description.
  ...["A goal's key, such*", "A card's key, such*", "A finding's id, such*", "A gate's key, such*"],
  // Commit messages, and marks inside a program's output.
  ...["{0}: turn {1} by {2}", "{0}: late edits", "Merge {0}", "Revert {0}\n*", "Start from *"],
  ...[
    "Link: {0}",
    "With what was held back",
    "Add part of {0}",
    "Add {0}",
    "Add what {0} adds",
    "The change of {0}",
    "Carry over {0}",
  ],
  ...["It was held back from*", "{0}: Add {1}*", "{0}: add {1}", "{0} {1} Agent <*"],
  ...["{0}\n[output left out]*", "Changed {0}", "{0} ({1} from {2})"],
  // What agents are told.
  ...["These terms were sent back*", "Try again.", "{0}: {1} passed, *", "Round {0}: {1} of *", "Spent so far*"],
  ...["Keep these criteria*", "The sentence: *", "Plan only what*", "Outside practice*", "Already reported*"],
  ...["Your lens is*", "What is under review*", "{0} cannot be done as it stands*", "Its statement: *"],
  ...["Its write scope: *", "The card asked: *", "The work is `git diff*", "Plan the work as*", "Find out how good*"],
  ...["a command that fails*", "This is a connection test*"],
];
