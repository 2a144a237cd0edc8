export const forge = {
  "event.deliveryPushed": "The branch was pushed",
  "event.forgeIsBack": "GitHub can be read again",
  "event.forgeTroubled": "GitHub could not be read. {why}",
  "event.issueLeft": "No longer follows {url}",
  "event.issueSeen": "Read {url}",
  "event.pullAnswered": "Answered {count, plural, one {# check or comment} other {# checks or comments}} on {url}",
  "event.pullChecksFailed": "Failed: {names}.",
  "event.pullHeard":
    "Found {count, plural, one {# failed check or comment} other {# failed checks or comments}} on {url}",
  "event.pullHeld": "The mended work was not pushed to {url}. {why}",
  "event.pullPublished": "Published commit {commit} in {url}",
  "event.pullReviewed": "{by} {verdict, select, approved {approves} other {asks for changes}}.",
  "event.pullSeen": "{url} {state, select, merged {was merged} closed {was closed} other {is open}}.",
  "event.pullSentBack":
    "Was given {count, plural, one {# failed check or comment} other {# failed checks or comments}} from {url}",
  "forge.askedAgain": "It has been asked again.",
  "forge.askedBeforeUpgrade":
    "This pull request was asked for before Loopboard was upgraded, and cannot be opened as it was shown. No work is lost. Ask for it again in the Deliver menu or on the card's Proof tab, or run `loopboard deliver {goal} --kind pull_request{flags}`.",
  "forge.askUpdate": "Push {key}, up to commit {commit}, to pull request #{number}?",
  "forge.badLabel": "GitHub reads a comma as two labels. Give one label, with no comma.",
  "forge.badRepository": "Name the repository as owner/name.",
  "forge.beingMended": "Its failed checks and comments are with {cards}.",
  "forge.branchIsTheirs":
    "origin's branch {branch} has commits that this push would remove, and that Loopboard did not push. Delete or rename that branch, then ask again.",
  "forge.cardClosed": "{card} is closed.",
  "forge.checkFailed": "The check “{name}” failed: {url}\n{log}",
  "forge.checkedAsThatTree": "The checks ran on exactly what is pushed:",
  "forge.conflictsAlone":
    "{card} cannot go into {base} by itself: it conflicts in {files}. Merge the cards that it builds on first, or open the whole goal's pull request.",
  "forge.conflictsWithTheirs":
    "What someone else pushed to {branch} conflicts with the goal's work in {files}. Merge that branch into yours, then ask again.",
  "forge.description": "The description:\n{body}",
  "forge.editedSinceDone": "{url} was edited after this card was done.",
  "forge.failsAlone":
    "{card} does not pass by itself on {base}. Merge the cards that it builds on first, or open the whole goal's pull request.\n{found}",
  "forge.failsWithTheirs": "The checks do not pass with what someone else pushed to the pull request.\n{found}",
  "forge.goalHeld": "This goal came from a file. Resume it first.",
  "forge.howToMend":
    "Your earlier work is in this folder already. Change only what the checks and reviewers ask for, and keep its tests. It is all judged again as one change. If nothing should change, say why in your summary, which reviewers will read.",
  "forge.issueClosed": "{url} was closed.",
  "forge.issueEdited": "The issue has changed since it was asked.",
  "forge.issueGone": "{url} was deleted or moved.",
  "forge.issueIsBack": "{url} is open and has the label again.",
  "forge.issueUnlabelled": "{url} lost its label.",
  "forge.noAnswer": "gh got no answer. Check the connection, and `gh auth status`. It said: {said}",
  "forge.noBase": "{repo} has no branch {base}. Push that branch first.",
  "forge.noOrigin": "The repository has no remote named origin on GitHub. Add one with `git remote add`.",
  "forge.notUnderstood": "{host} did not answer as GitHub does. It said: {body}",
  "forge.nothingToPropose": "Nothing has landed that {base} of {repo} does not have.",
  "forge.otherHost":
    "A pull request cannot go from {origin} to {host}. Change the goal's repository on GitHub in its Settings.",
  "forge.postsReplies": "It posts {count, plural, one {# reply} other {# replies}} as you.",
  "forge.pullClosed": "The pull request is no longer open.",
  "forge.pushDeclined": "A person said not now.",
  "forge.pushWaits": "The mended work has landed. A person approves its push.",
  "forge.rateLimited": "GitHub's rate limit is used up. Nothing is asked of it until {until}.",
  "forge.refused": "GitHub answered {call} with {status}: {said}",
  "forge.checkName": "Check the name of the repository, and `gh auth status`.",
  "forge.signIn": "Run `gh auth login`.",
  "forge.remarksWait":
    "{count, plural, one {# failed check or comment waits} other {# failed checks or comments wait}} until a card can take more work.",
  "forge.reopenedByCheck": "A check failed on pull request #{number}.",
  "forge.reopenedByReview": "A reviewer commented on pull request #{number}.",
  "forge.replies": "The replies to reviewers:",
  "forge.repositoryChanged": "The goal's repository on GitHub has changed since.",
  "forge.reviewerSaid": "{by} reviewed {place}:\n{text}",
  "forge.thenOpens":
    "Then gh opens “{title}” in {repo}, from {head} into {base}. If one is open already, it replaces its description.",
  "forge.unknownHost": "gh is not signed in to {host}. If that is a GitHub, run `gh auth login --hostname {host}`.",
  "forge.updatePullRequest": "Push",
  "forge.upstreamHint": "To send it to {upstream} instead, name that repository under GitHub in the goal's Settings.",
  "option.ignore": "Ignore",
  "outcome.editTaken": "The card gets these words, and its agent reads them.",
  "outcome.issueTaken": "The card gets these words, and an agent may start on it.",
  "outcome.remarkTaken": "The card goes back to an agent, with this comment.",
  "question.outsideEdit":
    "Issue #{number} by {author} was edited, and its author is not known to have write access. Change {card} to match?",
  "question.outsideIssue":
    "{author} wrote issue #{number}, and is not known to have write access. May an agent work from it?",
  "question.outsideRemark":
    "{author} commented on pull request #{number}, and is not known to have write access. May an agent work from it?",
  "word.forge": "GitHub",
} as const;
