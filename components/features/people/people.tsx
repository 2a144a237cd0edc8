"use client";

import { KeyRound, Link2, LogOut, Mail, Plus, Trash2, User, UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { send, storeToken } from "@/components/data/api";
import { type Drafts, useDrafts, useStrayDrafts } from "@/components/data/drafts";
import { FormDialog, OperationDialog } from "@/components/data/form";
import { useRead, useWrite } from "@/components/data/hooks";
import { roleHints, roleLabels, useMyName, useMyRole } from "@/components/data/me";
import { useSubmit } from "@/components/data/use-form";
import { format, optionsOf, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { DialogButton, SecretDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Menu, MenuItem } from "@/components/ui/menu";
import { ListRow, Page, PageHeader, Section } from "@/components/ui/page";
import { LoadedList, Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { type Role, roles } from "@/lib/core/actor";
import { limits } from "@/lib/core/limits";
import type { Person, TokenView } from "@/lib/model/people";

interface LinkProps {
  name: string;
  link?: string;
}

function LinkDialog({ name, link = "" }: LinkProps): ReactNode {
  const advice = /^https?:\/\/(127\.|localhost[:/]|\[::1\])/.test(link)
    ? t("It is shown only once, and works on this machine only. For others, start the server with a public URL.")
    : t("Send it privately: it is shown only once. It works once, for seven days.");
  return (
    <SecretDialog title={t("The link for {name}", { name })} advice={advice} done={t("I have copied it")}>
      <CodeBlock copy text={link} />
    </SecretDialog>
  );
}

function InviteDialog(): ReactNode {
  return (
    <OperationDialog
      operation="invite"
      values={{ role: "member" }}
      title={t("Invite someone")}
      submit={t("Make the link")}
      result={(invitation) => <LinkDialog {...invitation} />}
    >
      {({ role }) => (
        <>
          <Field name="name" label={t("Name")} hint={t("Their answers and moves carry it.")} />
          <Field
            name="role"
            label={t("Their role")}
            hint={t(roleHints[role as Role])}
            options={optionsOf(roleLabels)}
          />
        </>
      )}
    </OperationDialog>
  );
}

function Invitations(): ReactNode {
  const withdraw = useWrite("withdrawInvitation");
  const read = useRead("listInvitations", { limit: limits.page });
  if (!read.data?.items.length) return null;
  return (
    <Section title={t("Open invitations")}>
      <LoadedList read={read}>
        {({ id, name, role, expiresAt, signIn }) => (
          <ListRow
            key={id}
            icon={Mail}
            title={name}
            badge={<Badge>{signIn ? t("Sign-in link") : t(roleLabels[role])}</Badge>}
            note={t("Works until {time}", { time: format.dateTime(expiresAt) })}
          >
            <Button size="sm" disabled={withdraw.isPending} onClick={() => withdraw.mutate({ invitation: id })}>
              {t("Withdraw")}
            </Button>
          </ListRow>
        )}
      </LoadedList>
    </Section>
  );
}

function Controls({ name, role }: Person): ReactNode {
  const change = useWrite("changeRole");

  return (
    <>
      <Menu wide label={t(roleLabels[role])} busy={change.isPending}>
        {roles.map((each) => (
          <MenuItem
            key={each}
            label={t(roleLabels[each])}
            hint={t(roleHints[each])}
            checked={each === role}
            onSelect={() => change.mutate({ person: name, role: each })}
          />
        ))}
      </Menu>
      <DialogButton iconOnly label={t("New sign-in link")} icon={Link2}>
        <OperationDialog
          operation="createSignInLink"
          base={{ person: name }}
          title={t("Make a sign-in link for {name}?", { name })}
          effect={t("Whoever opens it acts as {name}, with their role. For anyone else, make an invitation.", { name })}
          submit={t("Make the link")}
          result={(link) => <LinkDialog {...link} />}
        />
      </DialogButton>
      <DialogButton iconOnly label={t("Remove")} icon={Trash2}>
        <OperationDialog
          danger
          operation="removePerson"
          base={{ person: name }}
          title={t("Remove {name}?", { name })}
          effect={t("They are signed out at once. Cards that they hold return to Ready, and their history stays.")}
          submit={t("Remove")}
        />
      </DialogButton>
    </>
  );
}

function PersonRow({ person }: { person: Person }): ReactNode {
  const { name, role, invitedBy } = person;
  const isMe = useMyName() === name;
  const manages = useMyRole() === "owner";
  return (
    <ListRow
      icon={User}
      title={name}
      badge={isMe && <Badge tone="accent">{t("You")}</Badge>}
      note={invitedBy ? t("Invited by {name}", { name: invitedBy }) : t("Whoever starts the server. Always an owner.")}
    >
      {manages && invitedBy ? <Controls {...person} /> : <Badge>{t(roleLabels[role])}</Badge>}
    </ListRow>
  );
}

function NewToken(): ReactNode {
  const advice = t("It is shown only once. Set LOOPBOARD_TOKEN to it, or paste it on the sign-in page.");
  return (
    <OperationDialog
      operation="createToken"
      title={t("Make a token")}
      description={t("It acts as you, with your role.")}
      submit={t("Make the token")}
      result={({ token }) => (
        <SecretDialog title={t("Your new token")} advice={advice} done={t("I have copied it")}>
          <CodeBlock copy text={token} />
        </SecretDialog>
      )}
    >
      <Field name="name" label={t("What it is for")} />
    </OperationDialog>
  );
}

function TokenRow({ id, person, name, origin, createdAt, usedAt, current }: TokenView): ReactNode {
  const label =
    name ?? (origin === "start" ? t("A sign-in link that the server printed") : t("Signed in by invitation"));
  return (
    <ListRow
      icon={KeyRound}
      title={label}
      badge={current && <Badge tone="accent">{t("This browser")}</Badge>}
      note={
        <>
          {person} · {t.rich("Made <time></time>", { time: () => <RelativeTime at={createdAt} /> })} ·{" "}
          {usedAt ? t.rich("Used <time></time>", { time: () => <RelativeTime at={usedAt} /> }) : t("Never used")}
        </>
      }
    >
      <DialogButton size="sm" label={t("Revoke")}>
        <OperationDialog
          danger
          operation="revokeToken"
          base={{ id }}
          title={t("Revoke this token?")}
          description={label}
          effect={current ? t("This browser uses it, so you are signed out.") : t("Whatever uses it stops at once.")}
          submit={t("Revoke")}
        />
      </DialogButton>
    </ListRow>
  );
}

function Tokens(): ReactNode {
  return (
    <Section
      title={t("Access tokens")}
      description={t("Each signs a browser in, or lets a script act as its person.")}
      actions={
        <DialogButton size="sm" icon={Plus} label={t("Make a token")}>
          <NewToken />
        </DialogButton>
      }
    >
      <LoadedList
        read={useRead("listTokens", { limit: limits.page })}
        empty={t("None yet. Make one for each script, so that you can revoke it alone.")}
      >
        {(token) => <TokenRow key={token.id} {...token} />}
      </LoadedList>
    </Section>
  );
}

/** Signing in and out are routes and not actions: they hand this browser its token, and are no operations. */
async function signOut(drafts: Drafts): Promise<void> {
  await send("/sign-out", "POST");
  storeToken(null);
  // Whoever signs in next must not find this person's drafts.
  drafts.forgetAll();
  location.assign("/");
}

function SignOutDialog(): ReactNode {
  const drafts = useDrafts();
  const unsent = useStrayDrafts().length;
  const form = useSubmit({ draft: "sign-out", send: () => signOut(drafts) });
  return (
    <FormDialog form={form} title={t("Sign out of this browser?")} submit={t("Sign out")}>
      <p className="text-muted">{t("To sign in again, you need a token or a new link from an owner.")}</p>
      {unsent > 0 && (
        <Notice tone="warn">
          {t("Signing out deletes {count, plural, one {# draft} other {# drafts}} that you have not sent.", {
            count: unsent,
          })}
        </Notice>
      )}
    </FormDialog>
  );
}

export function People(): ReactNode {
  const manages = useMyRole() === "owner";

  return (
    <Page>
      <PageHeader
        title={t("People")}
        description={t("Every answer and move carries its person's name.")}
        actions={
          <>
            <DialogButton icon={LogOut} label={t("Sign out")}>
              <SignOutDialog />
            </DialogButton>
            {manages && (
              <DialogButton variant="primary" icon={UserPlus} label={t("Invite someone")}>
                <InviteDialog />
              </DialogButton>
            )}
          </>
        }
      />
      <LoadedList read={useRead("listPeople", { limit: limits.page })} label={t("People")}>
        {(person) => <PersonRow key={person.name} person={person} />}
      </LoadedList>
      {manages && <Invitations />}
      <Tokens />
    </Page>
  );
}
