import { z } from "zod";
import { attachmentsPath } from "@/lib/core/attachments";
import { type Attachment, attachmentSchema } from "@/lib/model/attachment";

export const attachmentViewSchema = attachmentSchema.extend({
  url: z.string().describe("Where to download it, with a token."),
});
export type AttachmentView = z.output<typeof attachmentViewSchema>;

export function attachmentView(card: string, attachment: Attachment): AttachmentView {
  return { ...attachment, url: `/api/v1${attachmentsPath(card)}/${encodeURIComponent(attachment.name)}` };
}
