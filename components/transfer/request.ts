import { send } from "@/components/data/api";
import { API_ROOT } from "@/lib/operations/declare";

/** For the routes that take or give a file. It throws a `Refusal`. */
export function requestFile(path: string, body?: Blob): Promise<Response> {
  return send(API_ROOT + path, body ? "POST" : "GET", body);
}
