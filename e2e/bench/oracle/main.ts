import { cpus, loadavg } from "node:os";
import { Command, Option } from "commander";
import { startServer } from "@/e2e/support/server";
import { costPart } from "./cost";
import { aidedPart, examinedPart, honestPart, type Part, shortcutsPart } from "./parts";
import { releasesPart } from "./releases";

const parts: Record<string, Part> = {
  shortcuts: shortcutsPart,
  honest: honestPart,
  examined: examinedPart,
  aided: aidedPart,
  releases: releasesPart,
  cost: costPart,
};

const flags = new Command("npm run bench:oracle --")
  .addOption(
    new Option("--part <names...>", "run only these parts").choices(Object.keys(parts)).default(Object.keys(parts)),
  )
  .option("--only <text>", "run only the cases whose name matches this regular expression", "")
  .option("--verbose", "print every row of every verdict", false)
  .parse()
  .opts<{ part: string[]; only: string; verbose: boolean }>();

console.log(
  `Node ${process.versions.node}, ${cpus().length} cores (${cpus()[0]?.model}), load ${loadavg()[0]?.toFixed(1)}`,
);
console.log("The corpus is model-written and model-labelled.");

const server = await startServer();
const faults: string[] = [];
try {
  const options = { server, only: new RegExp(flags.only), verbose: flags.verbose };
  for (const [name, part] of Object.entries(parts))
    if (flags.part.includes(name)) faults.push(...(await part(options)));
} finally {
  await server.stop();
}

console.log(faults.length > 0 ? `\nWrong:\n  ${faults.join("\n  ")}` : "\nNothing came out wrong.");
process.exitCode = faults.length > 0 ? 1 : 0;
