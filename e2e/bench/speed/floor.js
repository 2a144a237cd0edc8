// The least that a durable server can do: node:http, and one SQLite commit for each request.
import { createServer } from "node:http";
import Sqlite from "libsql";

const database = new Sqlite(process.argv[2]);
database.exec(
  "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (id INTEGER PRIMARY KEY, body TEXT)",
);
const insert = database.prepare("INSERT INTO log (body) VALUES (?)");

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const { lastInsertRowid } = insert.run([JSON.stringify(JSON.parse(Buffer.concat(chunks)))]);
    response.end(JSON.stringify({ key: `FLOOR-${lastInsertRowid}`, lease: { fence: 1 } }));
  });
});
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
