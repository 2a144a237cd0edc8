export const proof = {
  "proof.byYourCommit": "your own commit",
  "proof.fileChanged": "{file} was changed again by {by}.",
  "proof.freshCheckAsked": "A person asked for a fresh check.",
  "proof.hiddenFileChanged": "A file that the hidden check names has changed since the check was set.",
  "proof.historyRewritten": "You rewrote the history below it.",
  "proof.noWorkspace": "The goal has no workspace, so no check can decide this.",
  "proof.nothingToCheck": "There is no workspace to check.",
  "proof.pinnedFileChanged": "A check relies on {names}, outside the repository, which has changed since the check was set.",
  "proof.ranNothing": "The server ran nothing. All that is known is what the card's holder said.",
  "proof.regression": "A regression. {detail}",
  "proof.verifyAgainIfYours": "If that change is yours, choose Verify again.",
} as const;
