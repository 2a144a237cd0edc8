import { connect } from "node:net";
import type { Json } from "../../support/client";

export interface Wire {
  /** The reply's bytes, once all have arrived. It throws unless the call succeeds. */
  raw(method: string, path: string, body?: object): Promise<Buffer>;
  post(path: string, body?: object): Promise<Json>;
  close(): void;
}

/** One kept-alive HTTP/1.1 connection. Node's own client costs more than the floor does, and would hide the gap. */
export function wire(url: string, token = ""): Wire {
  const { hostname, port, host } = new URL(url);
  const socket = connect(Number(port), hostname).setNoDelay();
  let waiting: { resolve(body: Buffer): void; reject(error: Error): void } | undefined;
  let chunks: Buffer[] = [];
  let [size, head, total] = [0, "", 0];
  socket.on("error", (error) => waiting?.reject(error));
  socket.on("close", () => waiting?.reject(new Error("The server closed the connection.")));
  socket.on("data", (chunk) => {
    if (chunks.push(chunk) === 1) {
      head = chunk.toString("latin1", 0, chunk.indexOf("\r\n\r\n") + 4);
      total = head.length + Number(/content-length: (\d+)/i.exec(head)?.[1]);
    }
    size += chunk.length;
    if (size < total) return;
    const body = Buffer.concat(chunks).subarray(head.length);
    [chunks, size] = [[], 0];
    if (head.startsWith("HTTP/1.1 2") && total) waiting?.resolve(body);
    else waiting?.reject(new Error(head + body));
  });

  const raw: Wire["raw"] = (method, path, body) =>
    new Promise((resolve, reject) => {
      waiting = { resolve, reject };
      const text = method === "GET" ? "" : JSON.stringify(body ?? {});
      const headers = `host: ${host}\r\nauthorization: Bearer ${token}\r\ncontent-type: application/json`;
      socket.write(
        `${method} /api/v1${path} HTTP/1.1\r\n${headers}\r\ncontent-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
      );
    });
  return {
    raw,
    post: async (path, body) => JSON.parse(String(await raw("POST", path, body))),
    close: () => socket.destroy(),
  };
}
