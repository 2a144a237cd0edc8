const none: ReadonlySet<never> = new Set();

/** Finds things by name. A thing may have several names, and a name several things. */
export class Links<Item> {
  private readonly byName = new Map<string, Set<Item>>();

  get isEmpty(): boolean {
    return this.byName.size === 0;
  }

  set(names: readonly string[], item: Item, linked: boolean): void {
    for (const name of names) {
      const items = this.byName.get(name) ?? new Set();
      if (linked) items.add(item);
      else items.delete(item);
      if (items.size > 0) this.byName.set(name, items);
      else this.byName.delete(name);
    }
  }

  /** In the order in which they were linked. */
  of(name: string): ReadonlySet<Item> {
    return this.byName.get(name) ?? none;
  }
}

/** Any address of a preview answers this path with 204, so a page can tell which of them it can reach. */
export const PREVIEW_PING = "/.loopboard/ping";
