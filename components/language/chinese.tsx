"use client";

import type { ReactNode } from "react";
import { translateSentence } from "@/lib/language/sentences";
import { chineseCatalog } from "./chinese-catalog";
import { TranslatorContext } from "./context";
import { translatorOf } from "./translator";

const chinese = translatorOf("zh-CN", chineseCatalog, translateSentence);

export default function Chinese({ children }: { children: ReactNode }): ReactNode {
  return <TranslatorContext value={chinese}>{children}</TranslatorContext>;
}
