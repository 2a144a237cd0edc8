import { crc32, deflateSync } from "node:zlib";
import type { Json } from "./client";
import type { TestServer } from "./server";

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(body), body.length + 4);
  return framed;
}

/** A PNG of 64 by 48 in one colour. */
export function picture(red: number, green = 90, blue = 200): Buffer {
  const row = Buffer.concat([Buffer.of(0), Buffer.alloc(64 * 3, Buffer.of(red, green, blue))]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.of(0, 0, 0, 64, 0, 0, 0, 48, 8, 2, 0, 0, 0)),
    chunk("IDAT", deflateSync(Buffer.alloc(row.length * 48, row))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** The attachment, or the problem that it is refused with. */
export async function attach(
  { url, owner }: TestServer,
  card: string,
  filename: string,
  body: Buffer | string,
): Promise<Json> {
  const headers = { authorization: `Bearer ${owner.token}` };
  const address = `${url}/api/v1/cards/${card}/attachments?${new URLSearchParams({ filename })}`;
  return (await fetch(address, { method: "POST", headers, body })).json();
}

export const download = (server: TestServer, { url }: Json, token = server.owner.token): Promise<Response> =>
  fetch(server.url + url, { headers: { authorization: `Bearer ${token}` } });

export const bytesOf = async (server: TestServer, attachment: Json): Promise<Buffer> =>
  Buffer.from(await (await download(server, attachment)).arrayBuffer());
