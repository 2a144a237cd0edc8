"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import type { Language } from "./languages";

// A chunk of its own, which a reader of English never downloads.
const Chinese = dynamic(() => import("./chinese"));

export function LanguageProvider({ language, children }: { language: Language; children: ReactNode }): ReactNode {
  return language === "zh-CN" ? <Chinese>{children}</Chinese> : children;
}
