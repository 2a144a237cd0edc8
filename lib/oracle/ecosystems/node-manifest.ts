import { z } from "zod";

const manifestSchema = z.object({
  // People keep notes among their scripts, as lists under "//".
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
  main: z.string().catch(""),
  bin: z.union([z.string().transform((only) => ({ only })), z.record(z.string(), z.string())]).catch({}),
});
export type Manifest = z.infer<typeof manifestSchema>;

export function manifestOf(parsed: unknown): Manifest {
  return manifestSchema.safeParse(parsed).data ?? { scripts: {}, main: "", bin: {} };
}
