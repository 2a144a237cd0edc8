import type { en } from "@/locales/en";
import { cards } from "./cards";
import { checks } from "./checks";
import { events } from "./events";
import { forge } from "./forge";
import { landing } from "./landing";
import { loops } from "./loops";
import { machines } from "./machines";
import { previews } from "./previews";
import { providers } from "./providers";
import { questions } from "./questions";
import { race } from "./race";
import { requests } from "./requests";
import { retired } from "./retired";
import { schedules } from "./schedules";
import { scheduling } from "./scheduling";
import { steering } from "./steering";
import { words } from "./words";

export const zh: Record<keyof typeof en, string> = {
  ...cards,
  ...checks,
  ...events,
  ...landing,
  ...forge,
  ...loops,
  ...machines,
  ...previews,
  ...providers,
  ...questions,
  ...race,
  ...requests,
  ...retired,
  ...schedules,
  ...scheduling,
  ...steering,
  ...words,
};
