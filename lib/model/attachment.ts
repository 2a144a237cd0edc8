import { z } from "zod";
import { isPlainName } from "@/lib/core/attachments";
import { limits } from "@/lib/core/limits";
import { line } from "./fields";

/** `name` and `sha256` become paths. They are refinements, which a loaded export has to pass too. */
export const attachmentSchema = z.object({
  name: z.string().refine(isPlainName).describe("Unique on its card. A name that was taken has gained a number."),
  type: z
    .enum(["image/png", "image/jpeg", "image/gif", "image/webp", "text/plain", "application/octet-stream"])
    .describe("By its content, whatever its name says."),
  bytes: z.number(),
  sha256: z.string().refine((digest) => /^[0-9a-f]{64}$/.test(digest)),
  redacted: z.boolean().describe("It is text, and a secret was taken out of it."),
  by: z.string(),
  at: z.string(),
});
export type Attachment = z.output<typeof attachmentSchema>;

export const attachmentNames = z
  .array(line)
  .max(limits.attachmentsPerCard)
  .optional()
  .describe("The names of the card's attachments that go with it.");
