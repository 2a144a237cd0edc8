import { unreachable } from "@/components/data/api";
import { Refusal } from "@/lib/core/refusal";
import { API_ROOT } from "@/lib/operations/request";

/** For the routes that take or give a file. It throws a `Refusal`. */
export async function requestFile(path: string, body?: Blob): Promise<Response> {
  const response = await fetch(API_ROOT + path, { method: body ? "POST" : "GET", body }).catch(unreachable);
  if (!response.ok) throw new Refusal(await response.json().catch(unreachable));
  return response;
}
