"use client";

import { FlaskConical, Hand, MessageCircleQuestionMark, Plus, ShieldCheck } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { LockedForViewer } from "@/components/data/me";
import { msg, t } from "@/components/language";
import { Button, ButtonLink } from "@/components/ui/button";
import { FormError, Loaded, Loading } from "@/components/ui/states";
import { Logo } from "./sidebar";

const steps = [
  { icon: Hand, title: msg("Drag a card to Running"), text: msg("An agent works on it in a folder of its own.") },
  {
    icon: ShieldCheck,
    title: msg("The server proves it"),
    text: msg("A test must fail before the change and pass after it."),
  },
  {
    icon: MessageCircleQuestionMark,
    title: msg("You decide the rest"),
    text: msg("What no check can settle comes to your inbox."),
  },
];

function Welcome(): ReactNode {
  const sample = useWrite("createSample", { inline: true });
  const here = useRead("suggestRepository", {}).data?.repo;
  return (
    <div className="flex flex-1 overflow-y-auto">
      <div className="m-auto flex max-w-md flex-col gap-6 p-6">
        <Logo size={40} />
        <div>
          <h1 className="font-semibold text-xl tracking-tight">{t("A board that checks “done”")}</h1>
          <p className="mt-1 text-base text-muted">{t("Give your agents a goal. Only checked work lands.")}</p>
        </div>
        <ol className="flex flex-col gap-3">
          {steps.map(({ icon: Icon, title, text }) => (
            <li key={title} className="flex items-center gap-3">
              <Icon aria-hidden className="size-8 shrink-0 rounded-lg border bg-sunken p-1.75 text-muted" />
              <p className="text-muted">
                <b className="block font-medium text-ink">{t(title)}</b>
                {t(text)}
              </p>
            </li>
          ))}
        </ol>
        <div className="flex flex-wrap gap-2">
          <ButtonLink
            href={here ? "/goals/new?here" : "/goals/new"}
            title={here ?? undefined}
            variant="primary"
            icon={Plus}
            className="max-w-full"
          >
            <span className="truncate">
              {here ? t("Create a goal on {folder}", { folder: here.split("/").at(-1) ?? here }) : t("Create a goal")}
            </span>
          </ButtonLink>
          <LockedForViewer>
            <Button icon={FlaskConical} busy={sample.isPending || sample.isSuccess} onClick={() => sample.mutate({})}>
              {t("Try the sample")}
            </Button>
          </LockedForViewer>
        </div>
        <FormError error={sample.error} />
        <p className="-mt-3 text-faint text-xs">
          {t(
            "The sample needs no key. It makes a small repository with real bugs, and two scripted agents. One of them claims success falsely.",
          )}
        </p>
      </div>
    </div>
  );
}

export function Home(): ReactNode {
  const router = useRouter();
  const read = useRead("listGoals", { limit: 1000 });
  const latest = read.data?.items.at(-1)?.key;
  useEffect(() => {
    if (latest) router.replace(`/goals/${latest}`);
  }, [latest, router]);
  return <Loaded read={read}>{() => (latest ? <Loading /> : <Welcome />)}</Loaded>;
}
