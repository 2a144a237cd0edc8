import type { Catalog } from "../template";
import { checks } from "./checks";
import { exchange } from "./exchange";
import { gates } from "./gates";
import { goals } from "./goals";
import { landing } from "./landing";
import { loops } from "./loops";
import { places } from "./places";
import { rows } from "./rows";
import { transfer } from "./transfer";
import { words } from "./words";

const phrases: Catalog = {
  ...checks,
  ...gates,
  ...goals,
  ...landing,
  ...exchange,
  ...loops,
  ...places,
  ...rows,
  ...transfer,
};

/** Entries for phrases of the catalog that the source sets into one frame. */
function framed(english: string, chinese: string, ...inserted: string[]): Catalog {
  return Object.fromEntries(
    inserted.map((phrase) => [english.replace("_", phrase), chinese.replace("_", phrases[phrase] ?? phrase)]),
  );
}

const options = [
  ...[
    "Accept",
    "Accept them",
    "Admit it",
    "Apply",
    "Approve",
    "Approve, and ask about later commands",
    "Back to Ready",
  ],
  ...[
    "Deny",
    "Deploy",
    "Discard it",
    "Give up",
    "Go on",
    "Go on without it",
    "It does not",
    "It has moved",
    "It holds",
  ],
  ...["Keep it", "Keep it whole", "Keep waiting", "Let any agent take it", "Merge", "Not now", "Open pull request"],
  ...["Pause the goal", "Quarantine", "Raise it by half", "Release", "Reopen them", "Restate", "Resume it", "Revise"],
  ...["Send back", "Split it", "Start", "Stop", "Try again", "Turn it down", "Allow them, and close it again"],
];

/** The only titles that are translated where a sentence quotes them. */
const roleTitles = [
  ...["Turn the sentence into checkable terms", "Research outside practice", "Plan round {0}", "Write up round {0}"],
  ...[
    "Keep the lessons of round {0}",
    "Report on round {0}",
    "Review ({0}), round {1}",
    "Critic ({0}): {1}",
    "Replan {0}",
  ],
];

/** How the source joins phrases and sentences. No one literal holds these, so the catalog's test cannot find them. */
export const glue: Catalog = {
  "{0}.": "{0:p}。",
  "{0}, {1}": "{0:p}、{1:p}",
  // A refusal's fields keep their names.
  "{0}: {1}": "{0:f}：{1:p}",
  "{0}; {1}": "{0:p}；{1:p}",
  "{0}: is not a known field. Check its spelling, or leave it out": "{0:l}：不是已知字段。请检查拼写，或把它去掉",

  ...framed(
    "_ {0}",
    "_{0:p}",
    "Lint",
    "The test command",
    "The card's check",
    "The entry check",
    "The hidden check",
    "The metric",
  ),
  ...framed(
    "_: {0}.",
    "_：{0:l}。",
    "Red on the base and green on the candidate",
    "The run dies inside a test on the base, and passes on the candidate",
    "These cannot load on the base, and pass on the candidate",
    "Left out, since it seems to hold a secret",
    "Left out, since it is a repository of its own",
    "Left out, since your git would filter it",
    "Outside the goal's folder",
    "Outside the goal's scope",
    "Outside the card's write scope",
    "Protected by the goal",
    "Changes how checks run",
    "Source that replaces assertions or detects the test runner",
    "Source that ends a check with exit code 0, where the check cannot tell that from success",
    "Added lines switch tests off",
    "Old tests fail on the new code",
    "Old tests crash or fail to load on the new code",
    "Old tests are skipped",
    "Old tests are gone",
    "Failing tests pass only because test files changed",
    "Both passed and failed on the same code",
  ),
  "Lines of old tests were changed or removed in {0}: {1}.": "{0:l}中旧测试的代码行被修改或删除：{1:l}。",
  "The tests already fail on the base, and still do: {0}.": "测试在基线上就已失败，现在仍然失败：{0:l}。",
  "The tests both passed and failed on the same code.": "测试在同一份代码上既通过又失败。",
  "Only what already failed on the base turns green: the test command.": "变绿的只有在基线上本就失败的测试命令。",
  ...framed(
    "{0}: _.",
    "{0:l}：_。",
    "still open",
    "given up",
    "its proof is stale",
    "no give-up report",
    "overridden, or tried past the ladder's end",
  ),
  "{0}: the {1} row did not pass or was skipped.": "{0:l}：“{1:p}”一项未通过或被跳过。",

  ...framed("_: {0}", "_：{0:t}", "Its proof is fresh again", "Its proof no longer holds"),
  ...framed("_: {0}", "_：{0}", ...options),
  ...framed("Answered: _", "已回答：_", ...options),
  ...framed("Answered: _: {0}", "已回答：_：{0}", ...options),
  ...framed("Answered {0}: _", "已回答{0:k}：_", ...options),
  ...framed("Answered {0}: _: {1}", "已回答{0:k}：_：{1}", ...options),
  ...framed("Created: _", "已创建：_", ...roleTitles),
  ...framed("Starts _", "开始处理：_", ...roleTitles),
  ...framed("May claim _", "可以认领：_", ...roleTitles),
  ...framed("Move _ to Running", "把“_”移到“运行中”", ...roleTitles),
  "It may have done part of its work, and was not run again. See what it did before you ask again.":
    "它可能已执行了一部分，没有再次运行。请先查看它做了什么，再重新发起。",
  "Commented: Overrode the verdict: {0}": "评论：已强制通过，推翻裁定：{0}",
  // A form shows a refusal without its field.
  "It must be a JSON object.": "必须是 JSON 对象。",

  // Enum values, written with a space or in another sense.
  "needs person": "需要人来决定",
  "no gain": "没有收益",
  "change agent": "换一个智能体",
  "change problem": "调整问题",
  "give up": "放弃",
  "{0} handed it on.": "{0:a}把它交接了出去。",
  "Evidence: private": "证据：私有",
  usability: "易用性",
  documentation: "文档",
  safety: "安全性",

  // The fields that an edit names.
  title: "标题",
  body: "描述",
  kind: "类型",
  priority: "优先级",
  dependsOn: "依赖",
  needs: "所需能力",
  writeScope: "写入范围",
  check: "检查",
  criterion: "成功标准",
  link: "链接",
  objective: "内容",
  constraints: "约束",
  criteria: "成功标准",
  checks: "检查",
  quota: "配额",
  review: "审阅方式",
  agentCommands: "智能体命令设置",
  critics: "评审员设置",
  unproven: "未证实成果的处理方式",
  roles: "角色",

  "{0} Install it with {1}, or give its full path.": "{0:p}请用{1:t}安装它，或提供它的完整路径。",

  // The server's line after a command, or after its output.
  "{0}\n\nProbes every {1} s.": "{0}\n\n每{1:n}秒探测一次。",
  "{0}\n\nProbes at {1}.": "{0}\n\n按{1:l}探测。",
  "{0}\n\nWaits for its long command to end.": "{0}\n\n等待长时间命令结束。",
  "{0}\n\nIt exited with code {1}.": "{0}\n\n它以退出码{1:w}退出。",
  "{0}\n\nIt was stopped after {1} minutes. {2}": "{0}\n\n它在{1:n}分钟后被停止。{2:p}",
  "{0}\n\nIt was stopped before its end. {1}": "{0}\n\n它在结束之前被停止。{1:p}",

  // Give-up reports, records and terms, which `documents.ts` cuts into these pieces.
  "Attempt {0}, by {1}\nSaid: {2}\nFound: {3}": "第{0:n}次尝试，执行者：{1:t}\n自述：{2}\n查明：{3:t}",
  "Attempt {0}, by {1}, at {2}\nSaid: {3}\nFound: {4}":
    "第{0:n}次尝试，执行者：{1:t}，提交{2:w}\n自述：{3}\n查明：{4:t}",
  "  - {0}": "  - {0:p}",
  ...Object.fromEntries(
    ["scope", "cause", "lint", "run", "entry", "red", "kept", "hidden", "metric"].map((row) => [
      `${row} {0}`,
      `${words[row]}{0:p}`,
    ]),
  ),
  "- {0} {1}: {2}{3}": "- {0:w} {1}：{2:p}{3:p}",
  "- {0} {1}: {2}. {3}": "- {0:w} {1}：{2:p}。{3:t}",
  "- {0} {1}: {2}. {3}, after {4} failed ({5})": "- {0:w} {1}：{2:p}。{3:t}此前失败{4:n}次（{5:t}）",
  "### {0} ({1})\n{2}": "### {0:p}（{1:a}）\n{2}",
  "### {0} ({1})\nIt did not report.": "### {0:p}（{1:a}）\n它没有提交报告。",
  "### Decisions": "### 决定",
  "Constraints\n{0}": "约束\n{0}",
  "Criteria\n{0}": "成功标准\n{0}",
  "With origin at {0}:\n{1}\n\nIf that branch has an open pull request already:\n{2}\n\nThe description:\n{3}":
    "origin 位于{0}：\n{1}\n\n如果该分支已有未关闭的拉取请求：\n{2}\n\n描述：\n{3}",
};
