"use client";

import type { ReactNode } from "react";
import { chinesePages } from "@/locales/zh/pages";
import { TranslatorContext } from "./context";
import { translatorOf } from "./translator";

const chinese = translatorOf("zh-CN", chinesePages);

export default function Chinese({ children }: { children: ReactNode }): ReactNode {
  return <TranslatorContext value={chinese}>{children}</TranslatorContext>;
}
