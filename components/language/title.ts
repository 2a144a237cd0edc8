import type { Metadata } from "next";
import { cookies, headers } from "next/headers";
import { chinesePages } from "@/locales/zh/pages";
import { LANGUAGE_COOKIE, type Language, languageOf } from "./languages";

export async function requestLanguage(): Promise<Language> {
  return languageOf((await cookies()).get(LANGUAGE_COOKIE)?.value, (await headers()).get("accept-language"));
}

/** A page's `generateMetadata`, which gives its title in the reader's language. */
export function titled(english: string): () => Promise<Metadata> {
  return async () => ({ title: (await requestLanguage()) === "zh-CN" ? chinesePages[english] : english });
}
