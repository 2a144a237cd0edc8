import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { hasProxy, noProxyVariables } from "@/server/base/proxy";

const allowedNames = new Set([
  ..."PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR".split(" "),
  ..."HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy".split(" "),
  ..."GOPROXY GOPRIVATE GONOPROXY GOSUMDB GONOSUMDB GOINSECURE".split(" "),
  ..."SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO".split(" "),
  ..."GOPATH GOROOT GOCACHE GOFLAGS CARGO_HOME RUSTUP_HOME JAVA_HOME PYENV_ROOT VIRTUAL_ENV NVM_DIR".split(" "),
]);
const allowedPrefixes = ["LC_", "XDG_"];

/** What agents and checks may see of the server's environment: how to find tools, and no secret. */
export function allowedEnvironment(alsoAllowed: readonly string[] = []): Record<string, string> {
  const allowed = (name: string): boolean =>
    allowedNames.has(name) ||
    allowedPrefixes.some((prefix) => name.startsWith(prefix)) ||
    (alsoAllowed.includes(name) && !name.startsWith("LOOPBOARD_"));
  const env = Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value !== undefined && allowed(name) ? [[name, value]] : [],
    ),
  );
  return hasProxy(env) ? { ...env, ...noProxyVariables(env) } : env;
}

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
