"use client";

import { type ReactNode, useEffect, useState } from "react";
import { storedToken, storeToken, useHasToken } from "@/components/data/token";
import { SignIn } from "./sign-in";

/** Marks the page before it is painted, since the server cannot know whether this browser is signed in. */
const MARK_SIGNED_OUT =
  "{const page=document.documentElement;page.toggleAttribute('data-signed-out',!localStorage.getItem(page.dataset.tokenKey))}";

async function tradeOldCookie(): Promise<void> {
  const response = await fetch("/sign-in", { method: "POST" });
  if (!response.ok) return;
  const { token }: { token: string } = await response.json();
  if (!storedToken()) storeToken(token);
}

/** Shows its children to a browser that has a token, and the sign-in form to any other. */
export function NeedsSignIn({ hasOldCookie, children }: { hasOldCookie: boolean; children: ReactNode }): ReactNode {
  const hasToken = useHasToken();
  const [trading, setTrading] = useState(hasOldCookie);
  useEffect(() => {
    const done = (): void => setTrading(false);
    // After a failure the cookie is still there, and the next load tries again.
    if (trading) tradeOldCookie().then(done, done);
  }, [trading]);
  if (hasToken === false) return trading ? null : <SignIn />;
  // The frame holds no data, so the server draws it for everyone, and it is there at the first paint.
  return (
    <>
      {!hasToken && <script>{MARK_SIGNED_OUT}</script>}
      <div className={hasToken ? "contents" : "contents in-data-signed-out:hidden"}>{children}</div>
    </>
  );
}
