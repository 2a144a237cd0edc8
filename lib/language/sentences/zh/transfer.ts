import type { Catalog } from "../template";

export const transfer: Catalog = {
  "The goal was exported in mid-turn. The work of its earlier turns is kept.":
    "目标是在回合中途导出的。之前回合的成果已保留。",
  "Resume it": "恢复目标",
  "Allow them, and close it again": "允许这些命令，并重新关闭目标",
  "{0} came from a file. May its commands run on this machine?": "{0:w}来自文件。允许它的命令在这台机器上运行吗？",
  "Answer only if you trust the file. Checks also run the code that came with it.":
    "只有在信任这个文件时才回答。检查也会运行随文件而来的代码。",
  "These commands, and those that agents write later, run on this machine unasked.":
    "这些命令以及智能体之后写的命令，都会在这台机器上直接运行，不再询问。",
  "These commands run on this machine, as you.": "这些命令会以你的身份在这台机器上运行。",
  "It was under way when the goal was exported. See there how it ended.": "导出目标时它正在进行。请到原处查看结果。",
  "It was asked about another machine.": "这个问题针对的是另一台机器。",
  "It holds no command.": "其中没有命令。",
  "Autopilot is on, so your agents will be given its cards.": "自动驾驶已开启，因此它的卡片会派给你的智能体。",
  "Checks get your files {0}.": "检查会用到你的这些文件：{0}。",
  "It works in the folder {0}.": "它在文件夹{0}中工作。",
  "Loaded the export of {0} that was made at {1}": "已载入{0:w}在{1:w}导出的内容",
  "Its commands may run on this machine": "它的命令已获准在这台机器上运行",
  "Was restored from a backup, and goes on from the branch {0}": "已从备份恢复，从分支{0:w}继续",
  "The card {0} is out of place.": "卡片{0:w}的位置不对。",
  "The gate {0} is out of place.": "关卡{0:w}的位置不对。",
  "{0} is not a commit.": "{0:w}不是提交。",
  "It copies {0}, which is outside the project.": "它要复制项目之外的{0}。",
  "It is a goal's export. Load it with `loopboard load-goal`.": "这是目标的导出文件。请用 `loopboard load-goal` 载入。",
  "It is a backup of a whole install. Restore it with `loopboard restore`.":
    "这是整个安装的备份。请用 `loopboard restore` 恢复。",
  "It is damaged or cut short. Copy or make it again. {0}": "文件已损坏或不完整。请重新复制或重新生成。{0:t}",
  "Loopboard did not make it. Give the .tar.gz file just as it was saved, without unpacking it.":
    "它不是 Loopboard 生成的。请提供保存时的 .tar.gz 原文件，不要解压。",
  "The file holds over {0} MB. Start the server with a higher LOOPBOARD_LOAD_MB.":
    "文件超过了{0:n} MB。请调高 LOOPBOARD_LOAD_MB 后再启动服务器。",
  "It holds {0}, which has no place in it.": "其中有不该出现的{0}。",
  "Its manifest cannot be read.": "无法读取它的清单。",
  "A newer Loopboard ({0}) made it. Upgrade this one, which is {1}.":
    "它是由更新版本的 Loopboard（{0}）生成的。请升级当前的版本（{1}）。",
  "Retention removed this output on {0}. A backup from before that day still has it.":
    "这份输出已于{0:w}按保留策略删除。那天之前的备份中仍然有它。",
  "The goal's repository cannot be read. Put it back at {0}.": "无法读取目标的仓库。请把它放回{0}。",
  "Git could not check out {0}. Git said: {1}": "Git 无法检出{0:w}。Git 的输出：{1}",
  "{0} has no files, since its goal has no workspace.": "{0:w}没有文件，因为它的目标没有工作区。",
  "{0} no longer has the goal's commit {1}. Fetch it back first.": "{0}中已没有目标的提交{1:w}。请先把它取回来。",
  "Another goal has the key {0}. Give another, or leave it out.": "另一个目标已使用编号{0:w}。请换一个，或不填。",
  "Its branch cannot be read.": "无法读取它的分支。",
  "Git said: {0}": "Git 的输出：{0}",
  'Git cannot make a branch named "{0}". Give another.': "Git 无法创建名为“{0}”的分支。请换一个。",
  "{0} shares no commit with this goal. Give a clone of its repository, or leave it out.":
    "{0}与这个目标没有共同的提交。请提供其仓库的克隆，或不填。",
  "Git could not add the goal's commits to {0}. Git said: {1}": "Git 无法把目标的提交加入{0}。Git 的输出：{1}",
  "This goal has no workspace. Leave it out.": "这个目标没有工作区。请不要填写此项。",
  "The goal's log is over {0} MB. Move it with `loopboard backup` and `restore`.":
    "目标的日志超过了{0:n} MB。请用 `loopboard backup` 和 `restore` 迁移。",
  "Its log does not start with a goal.": "它的日志不是以目标开头的。",
  "Event {0} is out of place.": "事件{0:n}的位置不对。",
  "Its log is not the one that it names.": "它的日志与它声明的不符。",
  "{0} has none of this goal's files. Give a copy of its folder, or leave it out.":
    "{0} 中没有这个目标的任何文件。请提供其文件夹的副本，或者留空。",
  "The goal runs nothing. Resuming it asks again.": "目标不会运行任何命令。恢复它时会再次询问。",
};
