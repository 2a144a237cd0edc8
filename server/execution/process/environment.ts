const allowedNames = new Set([
  ..."PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR".split(" "),
  ..."HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy".split(" "),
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
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value !== undefined && allowed(name) ? [[name, value]] : [],
    ),
  );
}
