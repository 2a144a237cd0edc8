import MiniSearch from "minisearch";
import type { Memory } from "@/lib/model/documents";

const common = new Set(
  "a an and are as at be but by for from has in is it its not of on or that the this to was with".split(" "),
);

/** Chinese is written without spaces, so it is matched by pairs of characters. */
function tokenize(text: string): string[] {
  const runs =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? [];
  return runs.flatMap((run) => {
    if (!/\p{Script=Han}/u.test(run)) return common.has(run) ? [] : run.replace(/(?<=\p{L}{3})(ing|ed|e?s|e)$/u, "");
    const characters = [...run];
    return characters.length === 1
      ? characters
      : characters.slice(1).map((second, index) => characters[index] + second);
  });
}

/** A change replaces the shelf, so an index lasts exactly as long as it is right. */
const indexes = new WeakMap<object, MiniSearch<Memory>>();

/** The most relevant first. */
export function searchMemory(shelf: ReadonlyMap<string, Memory>, query: string): Memory[] {
  if (shelf.size === 0) return [];
  let index = indexes.get(shelf);
  if (!index) {
    index = new MiniSearch<Memory>({ fields: ["text"], tokenize });
    index.addAll([...shelf.values()]);
    indexes.set(shelf, index);
  }
  return index.search(query.slice(0, 2000)).flatMap(({ id }) => shelf.get(id) ?? []);
}
