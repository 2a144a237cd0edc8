"use client";

import type { ReactNode } from "react";
import { chinesePages } from "@/locales/zh/pages";
import { TranslatorContext, translatorOf } from "./index";

const chinese = translatorOf("zh-CN", chinesePages);

export default function Chinese({ children }: { children: ReactNode }): ReactNode {
  return <TranslatorContext value={chinese}>{children}</TranslatorContext>;
}
