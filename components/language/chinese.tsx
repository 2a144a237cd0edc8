"use client";

import type { ReactNode } from "react";
import { chinesePages } from "@/locales/zh/pages";
import { type Catalog, CatalogContext, setBrowserCatalog } from "./index";

const chinese: Catalog = { language: "zh-CN", texts: new Map(Object.entries(chinesePages)) };
if (typeof window !== "undefined") setBrowserCatalog(chinese);

export default function Chinese({ children }: { children: ReactNode }): ReactNode {
  return <CatalogContext value={chinese}>{children}</CatalogContext>;
}
