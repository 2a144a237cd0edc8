type Stored = { [field: string]: unknown };

function withLayout(holder: Stored): Stored {
  const { workspace } = holder;
  if (!workspace || "folder" in (workspace as Stored)) return holder;
  return { ...holder, workspace: { ...workspace, userRepo: null, folder: "", oldLayout: true } };
}

const withKind = (plan: Stored): Stored => ({ kind: "merge", ...plan });

/** The only code that knows old shapes. Step n takes each changed event from version n to n + 1. */
export const upcasters: Record<string, (data: never) => object>[] = [
  // 0.1.0 kept a goal's commits in the user's repository, and its merges named no kind. Its sentences are strings.
  {
    "goal.created": (data: { goal: Stored }) => ({ ...data, goal: withLayout(data.goal) }),
    "goal.loaded": withLayout,
    "workspace.opened": withLayout,
    "workspace.moved": withLayout,
    "workspace.restored": withLayout,
    "delivery.started": withKind,
    "gate.opened": (data: { purpose: Stored }) =>
      data.purpose.type === "delivery" ? { ...data, purpose: withKind(data.purpose) } : data,
  },
];
