import type { en } from "@/locales/en";
import { access } from "./access";
import { answer } from "./answer";
import { card } from "./card";
import { check } from "./check";
import { checklist } from "./checklist";
import { delivery } from "./delivery";
import { event } from "./event";
import { finding } from "./finding";
import { found } from "./found";
import { git } from "./git";
import { goal } from "./goal";
import { held } from "./held";
import { importing } from "./importing";
import { input } from "./input";
import { landing } from "./landing";
import { lease } from "./lease";
import { load } from "./load";
import { loop } from "./loop";
import { monitor } from "./monitor";
import { move } from "./move";
import { next } from "./next";
import { option } from "./option";
import { outcome } from "./outcome";
import { overview } from "./overview";
import { proof } from "./proof";
import { question } from "./question";
import { quota } from "./quota";
import { reason } from "./reason";
import { report } from "./report";
import { request } from "./request";
import { role } from "./role";
import { row } from "./row";
import { runner } from "./runner";
import { sandbox } from "./sandbox";
import { setup } from "./setup";
import { turn } from "./turn";
import { wait } from "./wait";
import { webhook } from "./webhook";
import { words } from "./words";
import { worker } from "./worker";

export const zh: Record<keyof typeof en, string> = {
  ...access,
  ...answer,
  ...card,
  ...check,
  ...checklist,
  ...delivery,
  ...event,
  ...finding,
  ...found,
  ...git,
  ...goal,
  ...held,
  ...importing,
  ...input,
  ...landing,
  ...lease,
  ...load,
  ...loop,
  ...monitor,
  ...move,
  ...next,
  ...option,
  ...outcome,
  ...overview,
  ...proof,
  ...question,
  ...quota,
  ...reason,
  ...report,
  ...request,
  ...role,
  ...row,
  ...runner,
  ...sandbox,
  ...setup,
  ...turn,
  ...wait,
  ...webhook,
  ...words,
  ...worker,
};
