import { words } from "../words";
import { boardTexts } from "./board";
import { cardTexts } from "./card";
import { forgeTexts } from "./forge";
import { goalTexts } from "./goal";
import { insightTexts } from "./insight";
import { installTexts } from "./install";
import { previewTexts } from "./preview";
import { queueTexts } from "./queue";
import { raceTexts } from "./race";
import { scheduleTexts } from "./schedules";
import { sharedTexts } from "./shared";
import { steeringTexts } from "./steering";

/** The pages' Chinese, by its English. */
export const chinesePages: Record<string, string> = {
  // Names that `lib/` defines, such as a role or a lens, have the words that the server gives them.
  ...Object.fromEntries(Object.entries(words).map(([id, text]) => [id.replace("word.", ""), text])),
  ...boardTexts,
  ...cardTexts,
  ...forgeTexts,
  ...goalTexts,
  ...insightTexts,
  ...installTexts,
  ...previewTexts,
  ...queueTexts,
  ...raceTexts,
  ...scheduleTexts,
  ...sharedTexts,
  ...steeringTexts,
};
