/** Nothing says these any more, but released versions stored them. Without one, an export that holds it is refused. */
export const retired = {
  "delivery.description": "\nThe description:\n{body}",
  "delivery.ifOpen": "\nIf that branch has an open pull request already:",
  "delivery.includesCards": "That includes {beneath}, on top of which {key} was checked.",
} as const;
