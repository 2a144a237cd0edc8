// The least that a durable server can do: node:http, and one SQLite commit for each request.
import { createServer } from "node:http";
import Sqlite from "libsql";

const database = new Sqlite(process.argv[2]);
database.exec(
  "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (id INTEGER PRIMARY KEY, body TEXT)",
);
const insert = database.prepare("INSERT INTO log (body) VALUES (?)");

/** What was last PUT. A GET only has to turn it into JSON. */
let held;

const server = createServer((request, response) => {
  if (request.method === "GET") return response.end(JSON.stringify(held));
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const body = JSON.parse(Buffer.concat(chunks));
    if (request.method === "PUT") held = body;
    const { lastInsertRowid } = insert.run([JSON.stringify(body)]);
    response.end(JSON.stringify({ key: `FLOOR-${lastInsertRowid}`, lease: { fence: 1 } }));
  });
});
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
