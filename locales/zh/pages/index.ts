import { boardTexts } from "./board";
import { cardTexts } from "./card";
import { goalTexts } from "./goal";
import { insightTexts } from "./insight";
import { installTexts } from "./install";
import { namesTexts } from "./names";
import { sharedTexts } from "./shared";

/** The pages' Chinese, by its English. */
export const chinesePages: Record<string, string> = {
  ...boardTexts,
  ...cardTexts,
  ...goalTexts,
  ...insightTexts,
  ...installTexts,
  ...namesTexts,
  ...sharedTexts,
};
