import { expect, test } from "vitest";
import { useServer } from "../support/fixture";
import { ownerToken } from "../support/server";

const app = useServer();

async function refusalIn(language: string) {
  const headers = { authorization: `Bearer ${ownerToken}`, "accept-language": language };
  const reply = await fetch(`${app.server.url}/api/v1/goals`, { method: "POST", headers, body: "{}" });
  return reply.json();
}

test("a refusal's detail follows the caller's first language, and nothing else does", async () => {
  const english = await refusalIn("en-GB,zh;q=0.8");
  expect(english).toMatchObject({ code: "invalid", field: "objective", detail: "objective: is required" });
  expect(await refusalIn("*")).toEqual(english);
  expect(await refusalIn("zh-CN,zh;q=0.9,en;q=0.8")).toEqual({ ...english, detail: "objective：必须填写" });
});
