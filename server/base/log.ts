import { pino } from "pino";
import { redactDeep, redactor, secretsIn } from "@/lib/core/redact";

const levels = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];
const asked = process.env.LOOPBOARD_LOG_LEVEL?.trim();
const level = asked?.toLowerCase() || "warn";
if (!levels.includes(level)) throw new Error(`LOOPBOARD_LOG_LEVEL is "${asked}". Use one of: ${levels.join(", ")}.`);

// An error from git or a database may quote a password.
const redact = redactor(secretsIn(process.env));
const streamWrite = (line: string): string => `${JSON.stringify(redactDeep(JSON.parse(line), redact))}\n`;

// A full disk or a closed pipe costs log lines, and not the server.
process.stderr.on("error", () => {});

/** JSON lines on standard error, which leaves standard output to the sign-in link. */
export const log = pino({ level, base: null, hooks: { streamWrite } }, process.stderr);
