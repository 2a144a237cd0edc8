/** Long texts that mix the server's words with other people's, and where to cut each into pieces that the catalog knows. */
const documents: { is: RegExp; cuts: RegExp }[] = [
  {
    // A give-up report, or the attempts so far.
    is: /^(\S+ was given up\. |Attempt 1, by )/,
    cuts: /(\n\n(?=Attempt \d+, by |Ruled out\n|Best state reached\n|What would unblock it\n)|(?:\n+ {4}.*)+)/,
  },
  // A round's change record.
  { is: /^- [A-Z\d]+-\d+ .*: (proven|accepted|reviewed|overridden|[a-z]+\. )/, cuts: /(\n(?=- [A-Z\d]+-\d+ | {2}- ))/ },
  // A round's meeting record.
  {
    is: /^### [a-z]+ \(/,
    cuts: /(\n\n(?=### [a-z]+ \(|### Decisions\n)|(?<=### Decisions)\n|\n(?=- [A-Z\d]+-F\d+ .*: [a-z]+\. ))/,
  },
  // The commands of a goal that came from a file.
  {
    is: /^(# .*\n\$ |It holds no command\.)/,
    cuts: /(^# [\s\S]*?(?:\n\n(?!# )|$)|\n\n)/,
  },
  // A goal's terms, after its objective.
  { is: /\n\nCriteria\n- .*\n {2}\$ /, cuts: /(^[\s\S]*?\n\n(?=Constraints\n- |Criteria\n- )|\n\n(?=Criteria\n- ))/ },
];

/** Pieces to translate at the even places, and what stays as it is at the odd ones. */
export function piecesOf(text: string): string[] {
  const document = text.includes("\n") || text.startsWith("- ") ? documents.find(({ is }) => is.test(text)) : undefined;
  return document ? text.split(document.cuts) : [text];
}
