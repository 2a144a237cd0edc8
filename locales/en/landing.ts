export const landing = {
  "landing.branchIsBack": "The branch is back.",
  "landing.changeConflicts": "{commit} conflicts with the goal's branch in {conflict}",
  "landing.changeFailed": "Could not land {commit}: {error}",
  "landing.changeNotNeeded": "The goal's branch needs no change for {commit}",
  "landing.conflicts": "It conflicts with newer work in {files}. That is no failure.",
  "landing.mergeMoot": "The commit that it was to merge is no longer on your branch.",
  "landing.noGain": "It measured {measured} against {base}, so it did not land.",
  "landing.repositoryIsBack": "The repository is back.",
  "landing.resolveConflicts": "The work conflicts with what has landed since, in {files}. Resolve the conflict markers.",
  "landing.rewriteConflicts": "You rewrote your history, and what {key} landed conflicts with it in {files}.",
} as const;
