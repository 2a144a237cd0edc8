import type { Catalog } from "../template";

export const exchange: Catalog = {
  "The goal has no workspace, so it has nothing to deliver.": "这个目标没有工作区，因此没有可交付的内容。",
  "A {0} is under way. Wait for it to end.": "{0:p}正在进行。请等它结束。",
  "Not now": "暂不",
  "Nothing is changed.": "不做任何更改。",
  "Another delivery has started since it was asked.": "提问之后，另一次交付已经开始。",
  "{0} is no longer done at {1}.": "{0:w}已不再是在{1:w}上完成的状态。",
  "The goal's branch has moved since it was asked.": "提问之后，目标的分支已有变动。",
  "Its command has changed since it was asked.": "提问之后，它的命令已更改。",
  "Started the {0} of {1}": "已开始{1:w}的{0:p}",
  "Its command is running": "它的命令正在运行",
  "Delivered.": "已交付。",
  "The delivery failed.": "交付失败。",
  "Nothing has landed that you do not already have.": "已合入的内容你都已经有了。",
  Merge: "合并",
  "into {0}": "到{0:w}",
  Apply: "应用",
  "to your folder": "到你的文件夹",
  "{0} the goal's work, up to commit {1}, {2}?": "要把目标的成果（截至提交{1:w}）{0:p}{2:p}吗？",
  "In {0}:\n{1}": "在{0}中：\n{1}",
  "It stops, and changes nothing, if it would overwrite uncommitted work.":
    "如果会覆盖未提交的修改，它就会停止，不做任何更改。",
  "pull request": "拉取请求",
  "A plain folder has no remote. Apply the work to it instead.": "普通文件夹没有远程仓库。请改为把成果应用到文件夹。",
  "{0} has landed no work. Choose a done card that changed files.":
    "{0:w}没有合入任何成果。请选择一张改动过文件的已完成卡片。",
  "More work has just landed. Ask again.": "刚刚又有成果合入。请重新发起。",
  "Nothing has landed that origin's {0} does not have.": "已合入的内容在 origin 的{0}上都已经有了。",
  "It publishes {0} on the branch {1}.": "这会在分支{1:w}上公开{0:p}。",
  "{0} commit(s)": "{0:n}个提交",
  "That includes {0}, on top of which {1} was checked.": "其中包含{0:l}，{1:w}是在其基础上检查的。",
  "It includes {0} from no card, such as any that you have not pushed.":
    "其中有{0:p}不属于任何卡片，例如你尚未推送的提交。",
  "With origin at {0}:": "origin 位于{0}：",
  "\nIf that branch has an open pull request already:": "\n如果该分支已有未关闭的拉取请求：",
  "\nThe description:\n{0}": "\n描述：\n{0}",
  "Open a pull request into {0} for {1}, up to commit {2}?": "要为{1:t}（截至提交{2:w}）向{0:w}发起拉取请求吗？",
  "the goal's work": "目标的成果",
  "Open pull request": "发起拉取请求",
  "{0} It may have done part of its work, and was not run again. See what it did before you ask again.":
    "{0:p}它可能已执行了一部分，没有再次运行。请先查看它做了什么，再重新发起。",
  "The goal has no {0} command. Set one in its Settings.": "这个目标没有{0:p}命令。请在它的“设置”中添加。",
  Release: "发布",
  Deploy: "部署",
  "{0} commit {1}?": "要{0:p}提交{1:w}吗？",
  "In a clean checkout of {0}:\n$ {1}": "在{0:w}的干净检出中：\n$ {1}",
  "It runs once, as you, and can read every secret in the server's environment.":
    "它以你的身份运行一次，可以读取服务器环境中的所有密钥。",
  "The server stopped while the command ran.": "命令运行期间服务器停止了。",
  'Its first {0} rows name no title column. Head one column "Title" or "Summary".':
    "前{0}行中没有标题列。请把其中一列的表头写成“Title”或“Summary”。",
  "Row {0} has a quotation mark that is not closed or not doubled. Mend that cell.":
    "第{0:n}行有未闭合或未成对转义的引号。请修正那个单元格。",
  'Row {0} has more cells than the header. Put quotation marks around any cell that holds "{1}".':
    "第{0:n}行的单元格比表头多。请给包含“{1}”的单元格加上引号。",
  "It is a row of totals.": "这是合计行。",
  "row {0}": "第{0:n}行",
  "Give a .csv, .tsv, .json or .md file. Save a spreadsheet as CSV UTF-8.":
    "请提供 .csv、.tsv、.json 或 .md 文件。电子表格请另存为“CSV UTF-8”。",
  "A file may hold {0} items. Split it.": "一个文件最多包含{0:n}项。请拆分它。",
  "It was imported before, as {0}.": "之前已导入为{0:w}。",
  'It is marked "{0}".': "它被标记为“{0}”。",
  "Its {0}: {1}.": "它的{0:w}：{1:p}。",
  "It is not valid JSON. Save the output of `gh issue list --json number,title,body,url,labels`. {0}":
    "它不是有效的 JSON。请保存 `gh issue list --json number,title,body,url,labels` 的输出。{0:t}",
  "item {0}": "第{0:n}项",
  "line {0}": "第{0:n}行",
  'It holds no task. Start each one\'s line with "- [ ]".': "其中没有任务。请让每项任务所在的行以“- [ ]”开头。",
  "A {0} is of the whole goal. Leave the card out.": "{0:p}针对整个目标。请不要指定卡片。",
  "The goal has no repository. Name one, as owner/name.": "这个目标没有仓库。请按 owner/name 的形式指定一个。",
  "A file may hold {0} lines, cells and values. Split it.": "一个文件最多包含{0:n}个行、单元格和值。请拆分它。",
  "Your commits conflict with the goal's work. Finish {0} first, which merges them.":
    "你的提交与目标的成果冲突。请先完成{0:k}，它会合并两者。",
};
