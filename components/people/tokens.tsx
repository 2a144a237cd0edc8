"use client";

import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { valuesOf } from "@/components/ui/form-values";
import { Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { limits } from "@/lib/model/fields";
import type { TokenView } from "@/lib/model/people";
import { Row } from "./row";
import { SecretDialog } from "./secret-dialog";

function NewToken({ onClose }: { onClose: () => void }): ReactNode {
  const t = useT();
  const create = useWrite("createToken", { inline: true });
  if (create.data) {
    const advice = t("It is shown only once. Set LOOPBOARD_TOKEN to it, or paste it on the sign-in page.");
    return <SecretDialog title={t("Your new token")} advice={advice} secret={create.data.token} onClose={onClose} />;
  }
  return (
    <FormDialog
      title={t("Make a token")}
      description={t("It acts as you, with your role.")}
      submit={t("Make the token")}
      busy={create.isPending}
      error={create.error}
      onSubmit={(form) => create.mutate({ name: valuesOf(form).text("name") })}
      onClose={onClose}
    >
      <Field label={t("What it is for")}>
        <Input name="name" required maxLength={limits.line} />
      </Field>
    </FormDialog>
  );
}

function TokenRow({ id, person, name, origin, createdAt, usedAt, current }: TokenView): ReactNode {
  const t = useT();
  const [revoking, setRevoking] = useState(false);
  const revoke = useWrite("revokeToken", { inline: true });
  const label =
    name ?? (origin === "start" ? t("A sign-in link that the server printed") : t("Signed in by invitation"));
  return (
    <Row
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
      <Button size="sm" onClick={() => setRevoking(true)}>
        {t("Revoke")}
      </Button>
      {revoking && (
        <FormDialog
          danger
          title={t("Revoke this token?")}
          description={label}
          submit={t("Revoke")}
          busy={revoke.isPending || revoke.isSuccess}
          error={revoke.error}
          onSubmit={() => revoke.mutate({ id })}
          onClose={() => setRevoking(false)}
        >
          <p className="text-muted">
            {current ? t("This browser uses it, so you are signed out.") : t("Whatever uses it stops at once.")}
          </p>
        </FormDialog>
      )}
    </Row>
  );
}

export function Tokens(): ReactNode {
  const t = useT();
  const [making, setMaking] = useState(false);
  return (
    <Section
      title={t("Access tokens")}
      description={t("Each signs a browser in, or lets a script act as its person.")}
      actions={
        <Button size="sm" icon={Plus} onClick={() => setMaking(true)}>
          {t("Make a token")}
        </Button>
      }
    >
      <Loaded read={useRead("listTokens", { limit: limits.page })}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="rounded-lg border border-dashed px-4 py-3 text-muted">
              {t("None yet. Make one for each script, so that you can revoke it alone.")}
            </p>
          ) : (
            <ul className="divide-y rounded-lg border">
              {items.map((token) => (
                <TokenRow key={token.id} {...token} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {making && <NewToken onClose={() => setMaking(false)} />}
    </Section>
  );
}
