import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { clientOf } from "../support/client";
import { useServer } from "../support/fixture";
import { calculator, git, makeRepository, writeFiles } from "../support/repository";
import { bin } from "../support/server";
import { addPerson } from "../support/team";
import { temporaryFolder } from "../support/temporary";

const app = useServer();
const as = (token) => clientOf(app.server.url, token);

function cli(token, ...words) {
  const env = { LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: token, HOME: temporaryFolder("home") };
  return JSON.parse(execFileSync(process.execPath, [bin, ...words, "--json"], { env }));
}

test.each([
  "O'Brien",
  "D’Arcy",
  "买买提·艾力",
  "ジョン・スミス",
  "山田　花子",
  "علی\u200cرضا",
  "King, Jr.",
  "'t Hooft",
  "ג׳ורג׳",
])("%s can join, and be named in an address", async (name) => {
  expect((await (await addPerson(app.server, name, "member")).get("/me")).name).toBe(name);
  expect(await app.owner.patch(`/people/${encodeURIComponent(name)}`, { role: "viewer" })).toMatchObject({ name });
});

test("an agent's name stays text in its turn, the commit and the export", async () => {
  const name = "N'Golo & 古丽·娜";
  const repo = makeRepository(calculator.files);
  const { goal, key } = await app.goal({ workspace: { repo }, checks: calculator.quickChecks }, "Mend add");
  const fixed = temporaryFolder("fixed");
  writeFiles(fixed, calculator.fix);
  await app.server.addAgent(name, `cp -r ${fixed}/. .`);
  await app.owner.post(`/cards/${key}/claim`, { agent: name });
  await app.owner.card(key, "done");
  expect(git(repo, "log", "-1", "--format=%(trailers:key=Assisted-by,valueonly)", goal.branch).trim()).toBe(name);
  expect(cli(app.owner.token, "export-efficiency", goal.key, "--format", "csv").content).toContain(`\n${name},`);
  expect(cli(app.owner.token, "agent", name.replace("'", "’")).name).toBe(name);
});

test("no person or agent may take a name that looks like another's", async () => {
  await addPerson(app.server, "Paul O'Neil", "member");
  await app.server.addAgent("coco");
  await app.owner.post("/invitations", { name: "Alma" });
  const pauls = ["Paul O’Neil", "Paul OʼNeil", "Pаul O'Neil", "Paul  O'Neil", "PauI O'Neil", "Paul\u3164 O'Neil"];
  for (const name of [
    ...pauls,
    "сосо",
    "ｃｏｃｏ",
    "AIma",
    "оwner",
    "0wner",
    "Lооpboard",
    "\u3164",
    "a\u202eb",
    "=1+1",
  ]) {
    for (const route of ["/invitations", "/agents"]) {
      expect([name, (await app.owner.request("POST", route, { name })).status]).toEqual([name, 400]);
    }
  }
  for (const name of ["Ian", "Lan", "José", "Jose"]) await app.owner.post("/invitations", { name });
});

test.each([
  ["修复登录页面的错误", "DENGLU"],
  ["让订单可以导出", "DD"],
  ["Исправить корзину", "KORZ"],
  ["カートを直す", "KATO"],
  ["장바구니 수정", "JANG"],
  ["修复 API 的超时", "API"],
])("the goal %s gets the key %s", async (objective, key) => {
  expect((await app.owner.post("/goals", { objective })).key).toBe(key);
});

test("a person chooses a goal's key, unless it is taken or malformed", async () => {
  expect((await app.goal({ key: "pay2" }, "First")).key).toBe("PAY2-1");
  for (const key of ["Pay2", "A-B", "支付"]) {
    expect((await app.owner.refused("/goals", { objective: "Pay", key })).field).toBe("key");
  }
});

test("inviting a name that has joined or is invited is refused, and the first link still works", async () => {
  await addPerson(app.server, "Wen", "owner");
  const first = await app.owner.post("/invitations", { name: "Yan" });
  for (const terms of [{ name: "wen" }, { name: "Yan", role: "owner" }]) {
    expect(await app.owner.request("POST", "/invitations", terms)).toMatchObject({ status: 400 });
  }
  expect((await as(first.token).post("/invitation")).name).toBe("Yan");
});

test("an invitation that is sent twice works by either link, for one person", async () => {
  const [first, second] = await Promise.all([1, 2].map(() => app.owner.post("/invitations", { name: "Uma" })));
  for (const { token } of [first, second]) expect((await as(token).get("/invitation")).name).toBe("Uma");
  await as(first.token).post("/invitation");
  expect((await as(second.token).refused("/invitation", {})).status).toBe(401);
});

test("a new link for someone who has joined is an act of its own, and ends with them", async () => {
  await addPerson(app.server, "Zoe", "owner");
  const [first, second] = [
    cli(app.owner.token, "create-sign-in-link", "zoe"),
    await app.owner.post("/people/Zoe/links"),
  ];
  expect(cli(first.link, "join")).toMatchObject({ name: "Zoe", role: "owner" });
  await app.owner.request("DELETE", "/people/Zoe");
  expect((await app.owner.request("POST", "/people/Zoe/links")).status).toBe(404);
  expect((await app.owner.request("POST", "/people/owner/links")).status).toBe(409);
  const newcomer = await addPerson(app.server, "Zoe", "viewer");
  expect((await newcomer.get("/me")).role).toBe("viewer");
  expect((await as(second.token).refused("/invitation")).status).toBe(401);
});

test("LOOPBOARD_TOKEN may be the whole sign-in link", () => {
  expect(cli(app.server.signInLink, "whoami").name).toBe("owner");
});
