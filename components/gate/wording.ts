import { type Say, useSay } from "@/components/language";
import type { GateView } from "@/lib/model/gate";

/** For a gate's texts. The server's are translated, and a question that someone wrote is shown as it is. */
export function useWording(gate: GateView | undefined): Say {
  const say = useSay();
  return (text) => (gate?.byServer ? say(text) : text);
}
