export const landing = {
  "event.cleared": "Its own rows passed.",
  "event.queueAdvanced": "The next check on the tip began.",
  "event.setApart": "It is checked alone.",
  "event.stackFailed": "A stack failed, and is split.",
  "landing.checkedTogether":
    "It landed with {others, plural, one {# other card} other {# other cards}}. The goal's checks ran on all of them together, at commit {top}, and not on this card's commit alone.",
  "next.ownRows": "Running its own tests",
  "next.splitting": "Looking for the card that broke its stack",
  "next.stacked": "Running the checks, with {others, plural, one {# other card} other {# other cards}}",
  "row.kept.extendedFiles": "The extended test files, as they were, on the candidate",
  "row.leftToStack": "It runs when the card lands.",
} as const;
