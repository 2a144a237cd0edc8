"use client";

import { type ReactNode, useState } from "react";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { valuesOf } from "@/components/ui/form-values";
import { type Role, roles } from "@/lib/core/actor";
import { roleHints, roleLabels } from "./roles";
import { SecretDialog } from "./secret-dialog";

interface LinkProps {
  name: string;
  link?: string;
  onClose: () => void;
}

export function LinkDialog({ name, link = "", onClose }: LinkProps): ReactNode {
  const t = useT();
  const advice = /^https?:\/\/(127\.|localhost[:/]|\[::1\])/.test(link)
    ? t("It is shown only once, and works on this machine only. For others, start the server with a public URL.")
    : t("Send it privately: it is shown only once. It works once, for seven days.");
  return <SecretDialog title={t("The link for {name}", { name })} advice={advice} secret={link} onClose={onClose} />;
}

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useT();
  const [role, setRole] = useState<Role>("member");
  const invite = useWrite("invite", { inline: true });
  if (invite.data) return <LinkDialog name={invite.data.name} link={invite.data.link} onClose={onClose} />;
  return (
    <FormDialog
      title={t("Invite someone")}
      submit={t("Make the link")}
      busy={invite.isPending}
      error={invite.error}
      onSubmit={(form) => invite.mutate({ name: valuesOf(form).text("name"), role })}
      onClose={onClose}
    >
      <Field label={t("Name")} hint={t("Their answers and moves carry it.")}>
        <Input name="name" required maxLength={60} />
      </Field>
      <Field label={t("Their role")} hint={t(roleHints[role])}>
        <Select value={role} onChange={(event) => setRole(event.target.value as Role)}>
          {roles.map((each) => (
            <option key={each} value={each}>
              {t(roleLabels[each])}
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}
