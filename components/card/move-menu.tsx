"use client";

import { Bot, User } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { ColumnIcon, columnName } from "@/components/board/column-icon";
import { offersChoice, prospectOf } from "@/components/board/targets";
import { useAgents } from "@/components/board/use-agents";
import type { RequestMove } from "@/components/board/use-moves";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Loaded } from "@/components/ui/states";
import { type CardView, columns } from "@/lib/model/card";

interface Props {
  card: CardView;
  onMove: RequestMove;
}

function Choices({ card, onMove }: Props): ReactNode {
  const t = useT();
  const agents = useAgents() ?? [];

  return (
    <>
      {agents.map(({ name }) => (
        <MenuItem
          key={name}
          indented
          icon={<Bot />}
          label={t("Dispatch {name}", { name })}
          onSelect={() => onMove(card, "running", { agent: name })}
        />
      ))}
      <MenuItem
        indented
        icon={<User />}
        label={t("Take it yourself")}
        onSelect={() => onMove(card, "running", { self: true })}
      />
    </>
  );
}

function Items({ card, onMove }: Props): ReactNode {
  const t = useT();
  return (
    <Loaded read={useRead("listMoves", { card: card.key })}>
      {({ items: options }) =>
        columns.map((column) => {
          const prospect = prospectOf({ card, options }, { column }, t);
          if (!prospect) return null;
          return (
            <Fragment key={column}>
              <MenuItem
                icon={<ColumnIcon column={column} />}
                label={columnName(column, t)}
                hint={prospect.text}
                disabled={!prospect.allowed}
                onSelect={() => onMove(card, column)}
              />
              {column === "running" && offersChoice({ card, options }) && <Choices card={card} onMove={onMove} />}
            </Fragment>
          );
        })
      }
    </Loaded>
  );
}

export function MoveMenu(props: Props): ReactNode {
  const t = useT();
  return (
    <Menu wide label={t("Move to")}>
      <Items {...props} />
    </Menu>
  );
}
