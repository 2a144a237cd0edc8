import { z } from "zod";
import { parse } from "@/lib/model/parse";

const unlessEmpty = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === "string" && value.trim()) || undefined, schema);

const settingsSchema = z.object({
  LOOPBOARD_OWNER_TOKEN: unlessEmpty(z.string().optional()),
  LOOPBOARD_PUBLIC_URL: unlessEmpty(z.string().optional()),
  LOOPBOARD_PREVIEW_URL: unlessEmpty(z.string().optional()),
  LOOPBOARD_PREVIEW_IDLE_SECONDS: unlessEmpty(z.coerce.number("must be a number of seconds").min(1).default(900)),
  LOOPBOARD_BROWSER: unlessEmpty(z.string().optional()),
  LOOPBOARD_RATE_LIMIT: unlessEmpty(z.coerce.number("must be a number of requests a second").min(0).default(2000)),
  LOOPBOARD_WORKERS_ONLY: unlessEmpty(
    z
      .stringbool("must be 1 or 0")
      .refine((only) => !only || process.env.LOOPBOARD_DATABASE_URL, "needs LOOPBOARD_DATABASE_URL. Set that too")
      .optional(),
  ),
  LOOPBOARD_SANDBOX: unlessEmpty(z.enum(["on", "off"], "must be on or off").default("on")),
  LOOPBOARD_CHECKS_AT_ONCE: unlessEmpty(z.coerce.number("must be a whole number").int().min(1).max(256).optional()),
  LOOPBOARD_KEEP_DAYS: unlessEmpty(z.coerce.number("must be a number of days").min(0).default(90)),
  LOOPBOARD_KEEP_MB: unlessEmpty(z.coerce.number("must be a number of megabytes").min(0).default(5000)),
  LOOPBOARD_IDLE_SECONDS: unlessEmpty(z.coerce.number("must be a number of seconds").min(3).default(300)),
  LOOPBOARD_LOAD_MB: unlessEmpty(z.coerce.number("must be a number of megabytes").min(0).default(2000)),
  LOOPBOARD_DATABASE_URL: unlessEmpty(
    z
      .url({ protocol: /^postgres(ql)?$/, error: "must look like postgresql://user:password@host:5432/database" })
      .optional(),
  ),
});

export const readSettings = (): z.output<typeof settingsSchema> => parse(settingsSchema, { ...process.env });
