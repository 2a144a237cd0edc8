"use client";

import { Link2, Trash2, User } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useWrite } from "@/components/data/hooks";
import { useMyName } from "@/components/data/me";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import { roles } from "@/lib/core/actor";
import type { Person } from "@/lib/model/people";
import { LinkDialog } from "./invite-dialog";
import { roleHints, roleLabels, useMyRole } from "./roles";
import { Row } from "./row";

function Controls({ name, role }: Person): ReactNode {
  const t = useT();
  const [removing, setRemoving] = useState(false);
  const change = useWrite("changeRole");
  const invite = useWrite("invite");
  const remove = useWrite("removePerson", { inline: true });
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
      <IconButton label={t("New sign-in link")} icon={Link2} onClick={() => invite.mutate({ name })} />
      <IconButton label={t("Remove")} icon={Trash2} onClick={() => setRemoving(true)} />
      {invite.data && <LinkDialog name={name} link={invite.data.link} onClose={invite.reset} />}
      {removing && (
        <FormDialog
          danger
          title={t("Remove {name}?", { name })}
          submit={t("Remove")}
          busy={remove.isPending || remove.isSuccess}
          error={remove.error}
          onSubmit={() => remove.mutate({ person: name })}
          onClose={() => setRemoving(false)}
        >
          <p className="text-muted">
            {t("They are signed out at once. Cards that they hold return to Ready, and their history stays.")}
          </p>
        </FormDialog>
      )}
    </>
  );
}

export function PersonRow({ person }: { person: Person }): ReactNode {
  const t = useT();
  const { name, role, invitedBy } = person;
  const isMe = useMyName() === name;
  const manages = useMyRole() === "owner";
  return (
    <Row
      icon={User}
      title={name}
      badge={isMe && <Badge tone="accent">{t("You")}</Badge>}
      note={invitedBy ? t("Invited by {name}", { name: invitedBy }) : t("Whoever starts the server. Always an owner.")}
    >
      {manages && invitedBy ? <Controls {...person} /> : <Badge>{t(roleLabels[role])}</Badge>}
    </Row>
  );
}
