import { Bot, Flag, User } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { ColumnIcon, columnName } from "@/components/features/common/labels";
import { mayBeRaced, StartRace } from "@/components/features/race/start-race";
import { t } from "@/components/language";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Loaded } from "@/components/ui/states";
import { columns } from "@/lib/core/columns";
import type { CardView } from "@/lib/operations/replies";
import { offersChoice, prospectOf, type RequestMove, useAgents } from "./moves";

interface Props {
  card: CardView;
  onMove: RequestMove;
}

type ItemsProps = Props & { onRace: () => void };

function Choices({ card, onMove, onRace }: ItemsProps): ReactNode {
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
      {mayBeRaced(card, agents) && (
        <MenuItem indented icon={<Flag />} label={t("Race several agents…")} onSelect={onRace} />
      )}
      <MenuItem
        indented
        icon={<User />}
        label={t("Take it yourself")}
        onSelect={() => onMove(card, "running", { self: true })}
      />
    </>
  );
}

function Items({ card, onMove, onRace }: ItemsProps): ReactNode {
  return (
    <Loaded read={useRead("listMoves", { card: card.key })}>
      {({ items: options }) =>
        columns.map((column) => {
          const prospect = prospectOf({ card, options }, { column });
          if (!prospect) return null;
          return (
            <Fragment key={column}>
              <MenuItem
                icon={<ColumnIcon column={column} />}
                label={columnName(column)}
                hint={prospect.text}
                disabled={!prospect.allowed}
                onSelect={() => onMove(card, column)}
              />
              {column === "running" && offersChoice({ card, options }) && (
                <Choices card={card} onMove={onMove} onRace={onRace} />
              )}
            </Fragment>
          );
        })
      }
    </Loaded>
  );
}

export function MoveMenu(props: Props): ReactNode {
  const agents = useAgents() ?? [];
  const [racing, setRacing] = useState(false);
  return (
    <>
      <Menu wide label={t("Move to")}>
        <Items {...props} onRace={() => setRacing(true)} />
      </Menu>
      {racing && <StartRace card={props.card} agents={agents} onClose={() => setRacing(false)} />}
    </>
  );
}
