"use client";

import { useMutation } from "@tanstack/react-query";
import { LogOut, UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { send } from "@/components/data/api";
import { useRead } from "@/components/data/hooks";
import { storeToken } from "@/components/data/token";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Page, PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { limits } from "@/lib/model/fields";
import { Invitations } from "./invitations";
import { InviteDialog } from "./invite-dialog";
import { PersonRow } from "./person-row";
import { useMyRole } from "./roles";
import { Tokens } from "./tokens";

function SignOut(): ReactNode {
  const t = useT();
  const [asking, setAsking] = useState(false);
  const signOut = useMutation({
    mutationFn: () => send("/sign-out", "POST"),
    onSuccess() {
      storeToken(null);
      location.assign("/");
    },
  });
  return (
    <>
      <Button icon={LogOut} onClick={() => setAsking(true)}>
        {t("Sign out")}
      </Button>
      {asking && (
        <FormDialog
          title={t("Sign out of this browser?")}
          submit={t("Sign out")}
          onSubmit={() => signOut.mutate()}
          busy={signOut.isPending}
          error={signOut.error}
          onClose={() => setAsking(false)}
        >
          <p className="text-muted">{t("To sign in again, you need a token or a new link from an owner.")}</p>
        </FormDialog>
      )}
    </>
  );
}

export function People(): ReactNode {
  const t = useT();
  const manages = useMyRole() === "owner";
  const [inviting, setInviting] = useState(false);
  return (
    <Page>
      <PageHeader
        title={t("People")}
        description={t("Every answer and move carries its person's name.")}
        actions={
          <>
            <SignOut />
            {manages && (
              <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
                {t("Invite someone")}
              </Button>
            )}
          </>
        }
      />
      <Loaded read={useRead("listPeople", { limit: limits.page })}>
        {({ items }) => (
          <ul aria-label={t("People")} className="divide-y rounded-lg border">
            {items.map((person) => (
              <PersonRow key={person.name} person={person} />
            ))}
          </ul>
        )}
      </Loaded>
      {manages && <Invitations />}
      <Tokens />
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Page>
  );
}
