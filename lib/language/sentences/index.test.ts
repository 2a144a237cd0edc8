import { expect, test } from "vitest";
import { translateSentence } from ".";

test.each([
  ["CART-1 is already in Needs you.", "CART-1 已在“需要你”中。"],
  [
    "CART-1 has failed 3 times. How should the problem be restated or narrowed?",
    "CART-1 已失败 3 次。应该怎样重述问题或缩小范围？",
  ],
  ["It waits for A-1, A-2 and 4 more.", "它在等待 A-1, A-2 及另外 4 项。"],
  [
    "Moved to Ready: The run row failed. The test command ended with exit code 1.",
    "已移到“就绪”：“测试”一项未通过。测试命令以退出码 1 结束。",
  ],
  ["1 test passed. The card's check passes.", "1 个测试通过。卡片的检查通过。"],
  [
    'red: Red on the base and green on the candidate: "adds. It passes.".',
    'red：在基线上为红，在候选版本上为绿："adds. It passes."。',
  ],
  ["title: is required; priority: Too big: expected number to be <=4", "title：必须填写；priority：不能大于 4"],
  [
    'kept: Lines of old tests were changed or removed in "t.js": "x".',
    'kept："t.js" 中旧测试的代码行被修改或删除："x"。',
  ],
  ["The delivery failed. error: no space left", "交付失败。error: no space left"],
  ["Merge the goal's work, up to commit 0a1b2c3d, into main?", "要把目标的成果（截至提交 0a1b2c3d）合并到 main 吗？"],
  [
    "Codex is not signed in, or its key was refused. Run `codex login`, or set CODEX_API_KEY for the server. It said: It passes.",
    "Codex 未登录，或它的密钥被拒绝。请运行 `codex login`，或为服务器设置 CODEX_API_KEY。它的输出：It passes.",
  ],
  [
    "Claude Code exited with code 2 without a readable result. Check that the program is the right one and up to date. It printed nothing else.",
    "Claude Code 以退出码 2 退出，没有给出可解读的结果。请检查程序是否正确，以及是否为最新版本。它没有输出其他内容。",
  ],
  [
    "Codex was not found: the server has no executable codex. Install it with `npm i x`, or give its full path.",
    "没有找到 Codex：服务器上没有可执行文件 codex。请用 `npm i x` 安装它，或提供它的完整路径。",
  ],
  [
    "Codex said nothing for 60 seconds and was stopped. Check its connection to its model, or raise silenceSeconds for a slow one.",
    "Codex 已有 60 秒没有任何输出，已被停止。请检查它与模型的连接；如果模型较慢，请调高 silenceSeconds。",
  ],
  [
    "Lint needs a program that was not found. That does not happen on the base.",
    "Lint 需要的程序没有找到。在基线上不会这样。",
  ],
  [
    '2 tests passed. Already failing: "a". That holds back no card that leaves it no worse.',
    '2 个测试通过。已经失败的："a"。只要卡片不让情况变得更糟，就不会因此被拦下。',
  ],
])("%s", (english, chinese) => expect(translateSentence(english)).toBe(chinese));

test.each(["", "Nobody wrote this.", "constructor", "Hello.\nDone", "$& {0} 你好"])("leaves %j as it is", (text) =>
  expect(translateSentence(text)).toBe(text),
);

test.each([
  "Done",
  "A person moved it here.",
  "One. A person moved it here. Two",
  "The build is working",
  "x; is required",
  "a\nThe card was dropped.",
  "$& {1:t}",
])("keeps the words %j wherever they are quoted", (words) => {
  expect(translateSentence(`Created: ${words}`)).toBe(`已创建：${words}`);
  expect(translateSentence(`Do you accept A-1, "${words}"?`)).toBe(`你接受 A-1“${words}”吗？`);
  expect(translateSentence(`Moved to Ready: ada says: ${words}`)).toBe(`已移到“就绪”：ada 说：${words}`);
});

test("a give-up report keeps what the agent said and what the command printed", () => {
  const report = [
    "A-1 was given up. It failed 4 times.",
    "Attempt 1, by ada, at 0a1b2c3d\nSaid: The tests pass.\nFound: The lint row failed. Lint was killed.\n    $ lint\n\n    Done",
    "Ruled out\n- The tests pass.",
    "Best state reached\nCommit 0a1b2c3d, which passed scope, cause.",
    "What would unblock it\nSettle the reason above. Then move the card to Ready.",
  ];
  expect(translateSentence(report.join("\n\n")).split("\n\n")).toEqual([
    "A-1 已放弃。它失败了 4 次。",
    "第 1 次尝试，执行者：ada，提交 0a1b2c3d\n自述：The tests pass.\n查明：“静态检查”一项未通过。Lint 被终止。\n    $ lint",
    "    Done",
    "已排除\n- The tests pass.",
    "达到的最佳状态\n提交 0a1b2c3d，通过的项：范围、根因。",
    "怎样才能继续\n请先解决上述原因。然后把卡片移到“就绪”。",
  ]);
});

test.each(["a: b; ", "Done, ", "It passes. ", "Reopened: ", ". ", "\n", " ", "- A-1 x: done. ", "a: "])(
  "64 kB of %j ends, and is kept where it is quoted",
  (piece) => {
    const long = piece.repeat(64_000 / piece.length);
    expect(translateSentence(long)).not.toBe("");
    expect(translateSentence(`Commented: ${long}`)).toBe(`评论：${long}`);
  },
);
