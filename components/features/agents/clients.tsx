import { Check, Plus, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { msg, t } from "@/components/language";
import { StateBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ListRow, Section } from "@/components/ui/page";
import { LoadedList } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";
import type { AgentView } from "@/lib/operations/replies";

type Client = OutputOf<"findClients">["items"][number];

interface ClientsProps {
  agents: AgentView[];
  /** The usual name is taken, so the person has to choose one. */
  onRefused: (client: Client) => void;
}

function ClientRow({ client, agents, onRefused }: ClientsProps & { client: Client }): ReactNode {
  const create = useWrite("createAgent", { inline: true });
  const added = agents.some(({ runnerLabel }) => runnerLabel === client.label);
  const { name, runner } = client;
  return (
    <ListRow
      title={client.label}
      badge={<span className="font-normal text-faint">{client.version}</span>}
      note={<code className="block truncate font-mono">{client.path}</code>}
    >
      {added ? (
        <StateBadge label={msg("Added")} tone="good" icon={Check} />
      ) : (
        <Button
          size="sm"
          icon={Plus}
          busy={create.isPending}
          onClick={() => create.mutate({ name, runner }, { onError: () => onRefused(client) })}
        >
          {t("Add")}
        </Button>
      )}
    </ListRow>
  );
}

export function Clients(props: ClientsProps): ReactNode {
  // Each look starts every client, so it is not repeated unasked.
  const read = useRead("findClients", {}, { staleTime: Infinity });
  return (
    <Section
      title={t("Installed on this machine")}
      description={t("They use the logins that you already have.")}
      actions={
        <Button size="sm" variant="ghost" icon={RefreshCw} busy={read.isFetching} onClick={() => void read.refetch()}>
          {t("Look again")}
        </Button>
      }
    >
      <LoadedList
        read={read}
        empty={t(
          "No client was found on the server's PATH. Install Claude Code, Codex, Cursor, Gemini CLI or OpenCode and look again, or add a model API or any command as an agent.",
        )}
      >
        {(client) => <ClientRow key={client.name} client={client} {...props} />}
      </LoadedList>
    </Section>
  );
}

/** A button for each client that is installed, so that a first agent takes one click. */
export function FoundClients(): ReactNode {
  const create = useWrite("createAgent");
  const clients = useRead("findClients", {}, { staleTime: Infinity }).data?.items ?? [];
  return clients.map(({ name, label, runner, path }) => (
    <Button
      key={name}
      size="sm"
      icon={Plus}
      title={path}
      disabled={create.isPending}
      onClick={() => create.mutate({ name, runner })}
    >
      {t("Add {client}", { client: label })}
    </Button>
  ));
}
