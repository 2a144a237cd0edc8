import { zodResolver } from "@hookform/resolvers/zod";
import { type FieldValues, get } from "react-hook-form";
import { z } from "zod";
import { pageLanguage, t } from "@/components/language";
import { type OperationName, operations } from "@/lib/operations";

/**
 * Parses an input with its operation's schema, and returns the fault of each field that has one. A message of the
 * schema's own is left out: the server refuses the input, and says it in the reader's language.
 */
export async function faultsOf(
  name: OperationName,
  input: FieldValues,
): Promise<(field: string) => string | undefined> {
  const { localeError } = pageLanguage() === "zh-CN" ? (await import("zod/v4/locales/zh-CN.js")).default() : z.config();
  const worded = new Set<unknown>();
  const resolver = zodResolver(operations[name].input as z.ZodType<FieldValues, FieldValues>, {
    error(issue) {
      const message = issue.input === undefined ? t("Must not be empty") : localeError?.(issue);
      worded.add(message);
      return message;
    },
  });
  const { errors } = await resolver(input, undefined, { fields: {}, shouldUseNativeValidation: false });
  return (field) => {
    const { message } = (get(errors, field) ?? {}) as { message?: string };
    return worded.has(message) ? message : undefined;
  };
}
