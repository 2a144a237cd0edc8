import type { Catalog } from "../template";

export const checks: Catalog = {
  "The card's check still passes.": "卡片的检查仍然通过。",
  "The card's check no longer runs to its end.": "卡片的检查已无法运行到结束。",
  "The card's check both failed and passed on the same code.": "卡片的检查在同一份代码上既失败又通过。",
  "The card's check now fails.": "卡片的检查现在失败了。",
  "The tests still pass.": "测试仍然通过。",
  "Tests that proved this card now fail: {0}.": "曾证实这张卡片的测试现在失败了：{0:l}。",
  "{0} both failed and passed on the same code.": "{0:l}在同一份代码上既失败又通过。",
  "Tests that proved this card no longer run: {0}.": "曾证实这张卡片的测试不再运行：{0:l}。",
  "The tests that proved this card still pass.": "曾证实这张卡片的测试仍然通过。",
  "No check or test vouches for this card.": "没有任何检查或测试能为这张卡片作证。",
  "Not checked, because the {0} row {1}.": "未检查，因为“{0:p}”一项{1:p}。",
  "could not run": "无法运行",
  "Nothing tells this work from the base. {0}": "无法把这份成果与基线区分开。{0:t}",
  "Quarantined tests did not count: {0}.": "已隔离的测试未计入：{0:l}。",
  "The checks could not run: {0}": "检查无法运行：{0:t}",
  "Not checked, because verifying could not finish.": "未检查，因为验证未能完成。",
  "the run": "整次运行",
  "{0} on the base": "基线上的{0:p}",
  "{0} fails only in tests that name other cards, and that fail on the base too.":
    "{0:p}只在标有其他卡片的测试中失败，这些测试在基线上也失败。",
  "some tests": "部分测试",
  "{0} does better than on the base, but still fails {1}. A person decides whether that is this card's. A test that has another card's key in its name, in brackets, is set aside.":
    "{0:p}的结果好于基线，但{1:t}仍然失败。这是否属于这张卡片，由人决定。名称中用方括号标有其他卡片编号的测试不计入。",
  "Tests inside source files cannot be run against the base. A test that proves a fix belongs in tests/.":
    "写在源文件里的测试无法对基线运行。用来证明修复的测试应放在 tests/ 中。",
  'Each check starts from a clean checkout. If the tests need the build, add "&& npm run build" to set-up.':
    "每次检查都从干净的检出开始。如果测试需要先构建，请在环境准备命令后加上“&& npm run build”。",
  "The project lists no dependencies, so the tests use the pytest that python3 already has.":
    "项目没有列出依赖，因此测试使用 python3 已有的 pytest。",
  "No tests were found. Give a test command, or a person will have to accept each card.":
    "没有找到测试。请提供测试命令，否则每张卡片都要由人来接受。",
  "The test runner was not recognised. Have it write TAP or JUnit, so that tests can be compared one by one.":
    "无法识别测试运行器。请让它输出 TAP 或 JUnit，以便逐个比较测试。",
  "The project also seems to use {0}, which these commands do not run.": "项目似乎还用到了{0}，这些命令不会运行它。",
  "{0} cannot be parsed at line {1}. Correct and commit it, or give the commands yourself.":
    "{0:w}的第{1:n}行无法解析。请修正并提交，或自行填写命令。",
  "Source that replaces assertions or detects the test runner": "替换断言或探测测试运行器的源码",
  "Source that ends a check with exit code 0, where the check cannot tell that from success":
    "让检查以退出码 0 结束、而检查无法将其与成功区分的源码",
  "No check can run until it passes.": "它通过之前，任何检查都无法运行。",
  "A card is held back only if it adds a problem.": "只有新增了问题的卡片才会被拦下。",
  "Configure a report, so that old failures can be told from new ones.": "请配置报告，以便区分旧的失败和新的失败。",
  "No card lands until it passes.": "它通过之前，任何卡片都不会合入。",
  "No experiment can be judged until it prints a number.": "它输出数字之前，任何实验都无法判定。",
  "It {0}": "它{0:p}",
  "{0} and left no whole {1} report in {2}. Every card would fail: correct the command or the report setting.":
    "{0:p}，且没有在{2:t}中留下完整的{1:w}报告。这样每张卡片都会失败：请修正命令或报告设置。",
  "Already failing: {0}": "已经失败的：{0:l}",
  "{0} {1}. That holds back no card that leaves it no worse.":
    "{0:p}{1:p}。只要卡片不让情况变得更糟，就不会因此被拦下。",
  "It {0}.": "它{0:p}。",
  "It passes.": "通过。",
  "Its last line has no number. {0}": "它的最后一行没有数字。{0:p}",
  "The base measures {0}.": "基线的测量值为{0:n}。",
  "{0} on the candidate": "候选版本上的{0:p}",
  "Correct the command, its time limit or the machine, then verify again.":
    "请修正命令、它的时间限制或机器环境，然后再次验证。",
  "{0}, and cannot run on the base either. {1}": "{0:p}，在基线上也无法运行。{1:p}",
  "{0}. That does not happen on the base.": "{0:p}。在基线上不会这样。",
  "{0} passes.": "{0:p}通过。",
  'must be "path:line"': "必须是“path:line”的形式",
  "could not start, because the set-up command failed": "无法启动，因为环境准备命令失败了",
  "needs a program that was not found": "需要的程序没有找到",
  "was stopped after {0} s": "在{0:n}秒后被停止",
  "was killed": "被终止",
  "ended with exit code {0}": "以退出码{0:n}结束",
  "{0} was replaced by a link": "{0}被替换成了链接",
  "the shell did not start: {0}": "Shell 未能启动：{0}",
  "Not tried, because set-up failed.": "未尝试，因为环境准备命令失败了。",
};
