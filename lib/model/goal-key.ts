import anyAscii from "any-ascii";
import { say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { freeKey } from "./fields";

const fillers = new Set(
  `A AN THE TO OF AND FOR IN ON MY OUR ALL EVERY FIX ADD MAKE BUILD CREATE GET KEEP WRITE SHIP
  修复 修正 修改 修好 添加 增加 新增 实现 完成 构建 创建 编写 开发 支持 优化 改进 发布 一个 做一个 所有 我们 我们的 我的 这个
  修復 實現 建立 追加 作成 수정 추가 ИСПРАВИТЬ ДОБАВИТЬ СДЕЛАТЬ СОЗДАТЬ`.split(/\s+/),
);

const LONGEST = 6;
const lettersOf = (word: string): string => anyAscii(word).replace(/[^a-z]/gi, "");

function latinKey(objective: string): string | undefined {
  const words = objective.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase();
  return words.match(/[A-Z]{2,}/g)?.find((word) => !fillers.has(word));
}

/** The first word that says something, as it sounds. A long Chinese one goes by its initials, as people shorten it. */
function romanisedKey(objective: string): string | undefined {
  const words = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(objective)]
    .map(({ segment }) => segment)
    .filter((word) => /^\p{L}/u.test(word) && lettersOf(word).length > 1);
  const telling = words.filter((word) => word.length > 1 && !fillers.has(word.toUpperCase()));
  // Kanji would get their Chinese sounds.
  const word = telling.find((each) => /\p{Script=Katakana}/u.test(each)) ?? telling[0] ?? words[0];
  if (!word) return undefined;
  const letters = lettersOf(word);
  const initials = /^\p{Script=Han}+$/u.test(word) && letters.length > LONGEST && letters.replace(/[a-z]/g, "");
  return (initials || letters).toUpperCase();
}

export function newGoalKey(
  { wanted, objective }: { wanted?: string; objective: string },
  isTaken: (key: string) => boolean,
): string {
  if (wanted) return isTaken(wanted) ? refuseField("key", say("input.goalKeyTaken", { wanted })) : wanted;
  const start = objective.slice(0, 200);
  const word = latinKey(start) ?? romanisedKey(start.replace(/[a-z]/gi, " ")) ?? "G";
  return freeKey(word.length > LONGEST ? word.slice(0, 4) : word, isTaken);
}
