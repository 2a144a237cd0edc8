import { openAsBlob } from "node:fs";
import { Readable } from "node:stream";
import { messageOf } from "@/lib/core/text";
import { Refusal, refuse } from "@/lib/messages/refusal";
import { API_ROOT } from "@/lib/operations/declare";
import type { Connection } from "@/server/cli/client/connection";
import { save } from "@/server/portability/archive/archive";

async function request({ url, token }: Connection, path: string, type: string, body?: Blob): Promise<Response> {
  const init = { method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}` }, body };
  const response = await fetch(url + API_ROOT + path, init).catch((error) => {
    const cause = error.cause?.code ?? messageOf(error.cause ?? error);
    const advice = "Start it with `loopboard serve`, or check LOOPBOARD_URL.";
    return refuse("unavailable", `Loopboard cannot be reached at ${url} (${cause}). ${advice}`);
  });
  const given = response.headers.get("content-type");
  if (given?.startsWith("application/problem+json")) {
    const { code, detail, field } = await response.json();
    throw new Refusal({ code, detail, field });
  }
  if (response.ok && given?.startsWith(type)) return response;
  return refuse("unavailable", `${url} answered ${response.status}, and not as Loopboard does. Check the address.`);
}

export async function download(connection: Connection, path: string, file: string): Promise<void> {
  const { body } = await request(connection, path, "application/gzip");
  await save(Readable.fromWeb(body as never), file);
}

export async function upload(connection: Connection, path: string, file: string): Promise<unknown> {
  return (await request(connection, path, "application/json", await openAsBlob(file))).json();
}
