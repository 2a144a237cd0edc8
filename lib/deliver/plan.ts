import { z } from "zod";

export const deliveryKinds = ["merge", "pull_request", "release", "deploy"] as const;
export type DeliveryKind = (typeof deliveryKinds)[number];

export const deliveryNames: Record<DeliveryKind, string> = {
  merge: "merge",
  pull_request: "pull request",
  release: "release",
  deploy: "deploy",
};

export interface PullRequestPlan {
  kind: "pull_request";
  commit: string;
  card: string | null;
  /** The branch of origin that it pushes to. */
  head?: string;
  /** Arguments of git. */
  push: string[];
  /** Arguments of gh, which reads the body from its standard input. */
  create: string[];
  update: string[];
  body: string;
}

export interface ScriptPlan {
  kind: "release" | "deploy";
  commit: string;
  script: string;
}

/** All that a person approves, and all that then runs. Older logs hold only merges, which name no kind. */
export type Plan = { kind?: "merge"; commit: string; command: string[] } | PullRequestPlan | ScriptPlan;

export const deliverySchema = z.object({
  kind: z.enum(deliveryKinds).default("merge"),
  commit: z.string(),
  gate: z.string().optional().describe("Where it was approved."),
  status: z.enum(["running", "done", "failed"]),
  detail: z.string().describe("A pull request's address, or the end of what a command printed. People only."),
});

export type Delivery = Plan &
  Pick<z.output<typeof deliverySchema>, "gate" | "status" | "detail"> & {
    id: number;
    /** Its release or deploy command may have begun. */
    launched?: true;
  };

/** Arguments as a person would type them. It is for reading: they never pass through a shell. */
export function commandLine(program: string, args: string[]): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return `$ ${[program, ...args].map(quoted).join(" ")}`;
}
