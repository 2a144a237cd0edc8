import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

const lent = new Set<number>();

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs the task with a port on which nothing listens, and which no other task has while it runs. */
export async function withPort<Value>(task: (port: number) => Promise<Value>): Promise<Value> {
  let port = await freePort();
  while (lent.has(port)) port = await freePort();
  lent.add(port);
  return task(port).finally(() => lent.delete(port));
}
