import type { ReactNode } from "react";
import { OperationDialog } from "@/components/data/form";
import { useGoal } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Choices } from "@/components/ui/choices";
import type { AgentView, CardView } from "@/lib/operations/replies";

export const mayBeRaced = ({ kind, entrant, children }: CardView, agents: AgentView[]): boolean =>
  agents.length > 1 && (kind === "task" || kind === "fix") && !entrant && children.length === 0;

interface StartRaceProps {
  card: CardView;
  agents: AgentView[];
  onClose: () => void;
}

export function StartRace({ card, agents, onClose }: StartRaceProps): ReactNode {
  const { concurrency } = useGoal().quota;
  const names = agents.map(({ name }) => name);
  return (
    <OperationDialog
      operation="race"
      title={t("Race for {card}", { card: card.key })}
      effect={t(
        "Each agent does the whole card in a folder of its own. The server runs each proven entry's tests on the others, and lands the best. You pay for every entry.",
      )}
      submit={t("Start the race")}
      base={{ card: card.key }}
      values={{ agents: names.length <= 3 ? names : [] }}
      onClose={onClose}
    >
      <Choices
        name="agents"
        label={t("Agents")}
        hint={t("Two or three. The goal runs {count, plural, one {# card} other {# cards}} at a time.", {
          count: concurrency,
        })}
        options={Object.fromEntries(names.map((name) => [name, name]))}
      />
    </OperationDialog>
  );
}
