export const check = {
  "check.notTried": "Not tried, because set-up failed.",
  "check.replacedByLink": "{path} was replaced by a link",
  "check.setUpFailed": "Set-up failed in the card's folder, so the turn starts without it.",
  "check.shellDidNotStart": "the shell did not start: {excerpt}",
  "check.writebackTooLarge": "A writeback may hold {bodyBytes} bytes. Shorten it.",
} as const;
