import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Landing } from "@/components/features/shell/sign-in";
import { titled } from "@/components/language/title";
import { bridge } from "@/server/bridge";

export const generateMetadata = titled("Invitation");

interface Props {
  searchParams: Promise<{ token?: string | string[] }>;
}

export default async function InvitationPage({ searchParams }: Props): Promise<ReactNode> {
  const token = String((await searchParams).token ?? "").trim();
  const hasOldCookie = (await cookies()).has(bridge().tokenKey);
  return (
    <Landing
      token={token}
      visit={crypto.randomUUID()}
      invitation={await bridge().invitation(token)}
      hasOldCookie={hasOldCookie}
    />
  );
}
