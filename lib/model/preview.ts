import { z } from "zod";
import { line, maybeString, rule, shellCommand } from "./fields";

const MOST_PAGES = 20;

export const previewSchema = z.strictObject({
  command: shellCommand.describe("Serves the app on $PORT, and keeps running."),
  pages: z
    .array(line.regex(/^\/(?![/\\])/, rule("input.notAPage")))
    .max(MOST_PAGES)
    .optional()
    .describe("The paths to photograph. Default: /."),
});
export type PreviewSetting = z.output<typeof previewSchema>;

export const pagesOf = ({ pages = [] }: PreviewSetting): string[] => (pages.length > 0 ? [...new Set(pages)] : ["/"]);

/** The windows in which pages are photographed, and previews are shown. */
export const screens = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 844 } };
export type Screen = keyof typeof screens;

const pairSchema = z.object({
  before: maybeString.describe("An artifact. Null where the base did not serve the page."),
  after: maybeString.describe("An artifact. Null where the candidate did not serve the page."),
  changed: z.boolean(),
  difference: z.string().optional().describe("An artifact that marks the pixels which differ."),
  changeAt: z.number().optional().describe("How far down the first of them is, from 0 to 1."),
});
export type PicturePair = z.output<typeof pairSchema>;

export const pictureSchema = pairSchema.extend({
  page: z.string(),
  phone: pairSchema.describe("The same page at a phone's width."),
});
export type Picture = z.output<typeof pictureSchema>;

export const hasChanged = ({ changed, phone }: Picture): boolean => changed || phone.changed;

export const artifactsOf = (pictures: Picture[] = []): string[] =>
  pictures
    .flatMap((picture) => [picture, picture.phone])
    .flatMap(({ before, after, difference }) => [before ?? [], after ?? [], difference ?? []].flat());
