import type { Dispatcher } from "undici";

type Variables = Record<string, string | undefined>;

const THIS_MACHINE = ["localhost", "127.0.0.1", "::1"];

/** NO_PROXY in both spellings, since tools differ in which they read: the user's hosts, this machine and that address. */
export function noProxyVariables(env: Variables, url?: string): { NO_PROXY: string; no_proxy: string } {
  const host = url ? new URL(url).hostname : "";
  const theirs = [env.no_proxy, env.NO_PROXY].flatMap((list) => list?.split(/[\s,]+/) ?? []);
  const hosts = new Set([...theirs, ...THIS_MACHINE, host, host.replace(/[[\]]/g, "")].filter(Boolean));
  // Most tools take a star only where it stands alone.
  const list = hosts.has("*") ? "*" : [...hosts].join(",");
  return { NO_PROXY: list, no_proxy: list };
}

/** As curl reads it: the scheme may be left out, and ALL_PROXY stands in. Empty where there is none. */
function proxyFor(scheme: "http" | "https", env: Variables): string {
  const names = [`${scheme}_proxy`, "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  const address = names.map((name) => env[name]?.trim()).find(Boolean) ?? "";
  return address && !address.includes("://") ? `http://${address}` : address.replace(/^socks5h:/, "socks5:");
}

export const hasProxy = (env: Variables): boolean => Boolean(proxyFor("http", env) || proxyFor("https", env));

let dispatcher: Dispatcher | undefined;

/** `fetch` for what lies outside the install. Node's own ignores the proxy, which suits all that carries a token of ours. */
export const fetchOutside: typeof fetch = async (url, init) => {
  const { env } = process;
  if (!hasProxy(env)) return fetch(url, init);
  // Once it is bundled, it has only its default export.
  const undici = (await import("undici")).default as unknown as typeof import("undici");
  dispatcher ??= new undici.EnvHttpProxyAgent({
    httpProxy: proxyFor("http", env),
    httpsProxy: proxyFor("https", env),
    noProxy: noProxyVariables(env, "http://[::1]").NO_PROXY,
    // Proxies commonly allow a tunnel to port 443 alone.
    proxyTunnel: false,
  });
  return undici.fetch(url as string, { ...init, dispatcher } as never) as unknown as Response;
};
