/** Answers that cannot change, such as a commit's tree, so that git is asked once. The least recently used go first. */
export class Memo<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly size: number) {}

  get(key: string[]): Value | undefined {
    const value = this.values.get(key.join("\0"));
    return value === undefined ? value : this.set(key, value);
  }

  set(key: string[], value: Value): Value {
    const id = key.join("\0");
    this.values.delete(id);
    this.values.set(id, value);
    if (this.values.size > this.size) this.values.delete(this.values.keys().next().value ?? id);
    return value;
  }
}

/** Only a whole object id always means the same thing. */
export const isObjectId = (name: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);
