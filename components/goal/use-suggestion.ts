import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useRead } from "@/components/data/hooks";
import type { WorkspaceInput } from "@/lib/model/settings";
import type { OutputOf } from "@/lib/operations";
import { workspaceOf } from "./goal-values";
import { type Values, valuesOf } from "./values";

interface Suggestion {
  /** Looks at the repository that the form names now. */
  look: () => void;
  /** Puts this repository in the form, and looks at it. */
  choose: (repo: string) => void;
  looking: boolean;
  looked: boolean;
  found?: OutputOf<"suggestSetup">;
  error: Error | null;
}

/** Fills the form's checks from its repository. What the person has typed is never replaced. */
export function useSuggestion(values: Values, change: (changes: Values) => void): Suggestion {
  const [asked, setAsked] = useState<WorkspaceInput>();
  const filled = useRef<Values>({});
  const read = useRead("suggestSetup", { workspace: asked ?? { repo: "" } }, { enabled: !!asked, staleTime: Infinity });

  const fill = useEffectEvent(({ checks, scope }: OutputOf<"suggestSetup">) => {
    const suggested = valuesOf({ checks, scope });
    const untouched = Object.keys({ ...filled.current, ...suggested }).filter(
      (name) => (values[name] ?? "") === (filled.current[name] ?? ""),
    );
    change(Object.fromEntries(untouched.map((name) => [name, suggested[name] ?? ""])));
    filled.current = suggested;
  });
  useEffect(() => read.data && fill(read.data), [read.data]);

  const { copy: _, ...source } = workspaceOf(values) ?? { repo: "" };
  const current = JSON.stringify(asked) === JSON.stringify(source);
  return {
    look() {
      // The person may have created the missing folder, or mended a manifest, meanwhile.
      if (current && (read.isError || read.data?.runner === null)) void read.refetch();
      setAsked(source.repo ? source : undefined);
    },
    choose(repo) {
      change({ "workspace.repo": repo, "workspace.baseBranch": "" });
      setAsked({ repo });
    },
    looking: read.isFetching && !read.isFetched,
    looked: current && read.isFetched,
    found: current ? read.data : undefined,
    error: current ? read.error : null,
  };
}
