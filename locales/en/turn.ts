export const turn = {
  "turn.goalNotOpened": "Its folder could not be opened.",
  "turn.notSaved": "The turn's work could not be committed, and stays in the card's folder. {cause}",
  "turn.notSetUp": "The turn could not be set up.",
  "turn.repositoryReplaced": "The repository that is there now does not have this goal's commits.",
  "turn.runnerRemoved": "{agent} no longer has a runner. Give it one on the Agents page.",
  "turn.serverStopping": "The server is stopping.",
  "turn.stopped": "The turn was stopped.",
  "turn.stoppedAfterWriteback": "The agent had written back, and was stopped.",
  "turn.timedOut": "The turn reached its time bound.",
} as const;
