import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Client, eventually, type Json } from "../../support/client";
import { makeRepository } from "../../support/repository";
import { writableFolder } from "../../support/temporary";

const suite = `count=0
for file in test/*.test.sh; do
  count=$((count + 1))
  if . "./$file"; then echo "ok $count - $file"; else echo "not ok $count - $file"; failed=1; fi
done
echo "1..$count"
exit \${failed:-0}
`;

/** A project whose suite is real and takes a few milliseconds. */
export const makeProject = () =>
  makeRepository({ "suite.sh": suite, "src/first.txt": "first\n", "test/first.test.sh": "test -s src/first.txt\n" });

/** `before` runs at the start of each run of the suite. */
export const checks = (before = "true") => ({ test: `${before} && sh suite.sh`, report: { format: "tap" } });

export const workFor = (card: string) => ({
  [`src/${card}.txt`]: "made\n",
  [`test/${card}.test.sh`]: `test -s src/${card}.txt\n`,
});

/** An agent's command that does the same as `workFor`. */
export const work =
  'echo made > src/$LOOPBOARD_CARD.txt && echo "test -s src/$LOOPBOARD_CARD.txt" > test/$LOOPBOARD_CARD.test.sh';

/** A shell step that holds its first caller until the test lets it go, and never holds another. Its goal needs `mayWrite`. */
export function pause() {
  const folder = writableFolder("pause");
  const [reached, released] = [join(folder, "reached"), join(folder, "released")];
  return {
    command: `{ pwd > ${reached}; until [ -e ${released} ]; do sleep 0.02; done; }`,
    reached: () => eventually(() => existsSync(reached)),
    release: () => writeFileSync(released, ""),
  };
}

export async function everyItem(client: Client, path: string): Promise<Json[]> {
  const items = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await client.get(`${path}?limit=1000${cursor && `&cursor=${cursor}`}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

/** How a card ended, and whether anything on the way was held against it or its agent. */
export async function outcome(owner: Client, key: string) {
  const { column, grade, failures, goal } = await owner.card(key, (card) => ["done", "gated"].includes(card.column));
  const blame = (await everyItem(owner, `/goals/${goal}/events`))
    .filter(({ card }) => card === key)
    .filter(
      ({ type, data }) => ["turn.faulted", "gate.opened"].includes(type) || /^(fa|inc)/.test(data.verdict?.outcome),
    )
    .map(
      ({ type, data }) => data.verdict?.summary ?? data.fault?.message ?? `${type}: ${data.question} ${data.context}`,
    );
  return { column, grade, failures, blame };
}

export const provenBlameless = { column: "done", grade: "proven", failures: 0, blame: [] };

export const logLines = (output: string): Json[] =>
  output
    .split("\n")
    .slice(0, -1)
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
