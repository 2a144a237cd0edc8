import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { clientOf } from "./client";
import { commitFiles, type Files, makeRepository, writeFiles } from "./repository";
import { ownerToken, projectRoot, type TestServer } from "./server";

/** Serves its folder. `/echo` gives back the request's headers, and an upgraded connection all that it is sent. */
const server = `import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
const types = { html: "text/html", css: "text/css", gif: "image/gif" };
const app = createServer((request, response) => {
  const path = request.url.split("?")[0];
  if (path === "/echo") {
    response.setHeader("set-cookie", ["theirs=1; Domain=localhost", "loopboard_abc=planted"]);
    return response.end(JSON.stringify({ url: request.url, ...request.headers }));
  }
  if (path === "/away") return response.writeHead(302, { location: "http://" + request.headers.host + "/there" }).end();
  if (path === "/write") {
    try { writeFileSync(request.headers.path, "x"); } catch (error) { return response.end(error.code); }
    return response.end("written");
  }
  const file = path === "/" ? "index.html" : path.slice(1);
  if (!existsSync(file)) return response.writeHead(404).end("Not here");
  response.writeHead(200, { "content-type": types[file.split(".").pop()] ?? "font/woff2", "x-frame-options": "DENY" });
  setTimeout(() => response.end(readFileSync(file)), /woff2|json/.test(file) ? Math.random() * 400 : 0);
});
app.on("upgrade", (_, socket) => {
  socket.write("HTTP/1.1 101 Switching Protocols\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\n\\r\\n");
  socket.on("error", () => {}).pipe(socket);
});
app.listen(process.env.PORT, "127.0.0.1", () => console.log("Serving the site"));
`;

/** A site with a web font. `mark` is in its server's command line. */
export function makeSite(files: Files = {}): { repo: string; mark: string; preview: { command: string } } {
  const repo = makeRepository({ "server.mjs": server, "index.html": "<h1>On the base</h1>", ...files });
  const font = "node_modules/@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2";
  copyFileSync(join(projectRoot, font), join(repo, "font.woff2"));
  commitFiles(repo, {});
  const mark = `site-${Math.random().toString(36).slice(2)}`;
  return { repo, mark, preview: { command: `node server.mjs ${mark}` } };
}

/** An outside agent writes these files, and says that the card is done. */
export async function finishWith(agent, key: string, files: Files, more = {}): Promise<void> {
  const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, files);
  const done = { summary: "Changed the page.", continuation: { type: "done" } };
  await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...done, ...more });
}

/** A server with a public URL, as it is reached on this machine. */
export function onLoopback(server: TestServer): TestServer {
  const url = /running at (\S+)/.exec(server.output())?.[1] ?? "";
  return { ...server, url, owner: clientOf(url, ownerToken) };
}
