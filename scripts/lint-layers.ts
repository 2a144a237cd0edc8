import { violations } from "./layers";

const found = violations(process.argv[2] ?? ".");
for (const line of found) console.error(line);
process.exitCode = found.length > 0 ? 1 : 0;
