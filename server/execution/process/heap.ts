import { setFlagsFromString } from "node:v8";

let holds = 0;

/**
 * A talkative process makes garbage quickly, and V8 answers by growing its young heap where it could collect. That
 * growth is stopped until `ended`, and only then, since bursts of commands run a third faster with it.
 */
export function holdYoungHeap(ended: Promise<unknown>): void {
  if (holds++ === 0) setFlagsFromString("--semi-space-growth-factor=1");
  void ended.finally(() => --holds === 0 && setFlagsFromString("--semi-space-growth-factor=2"));
}
