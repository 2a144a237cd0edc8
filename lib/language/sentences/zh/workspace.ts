import type { Catalog } from "../template";

export const workspace: Catalog = {
  "Git could not fetch {0}. Check the connection. Git said: {1}": "Git 无法获取{0}。请检查网络连接。Git 的输出：{1}",
  "git could not merge {0} into {1}: {2}": "git 无法把{0:w}合并到{1:w}：{2}",
  "(a renamed folder)": "（一个被重命名的文件夹）",
  "{0} is no longer the branch that is checked out. Ask to merge again.": "{0:w}已不是当前检出的分支。请重新发起合并。",
  "The work would overwrite your own {0}. Move that away first.": "成果会覆盖你自己的{0:l}。请先把它移走。",
  "git {0} failed in {1}: {2}": "git {0:w}在{1}中失败：{2}",
  "GitHub's gh is not on the server's PATH. Install it, and run `gh auth login`.":
    "服务器的 PATH 中没有 GitHub 的 gh。请安装它，并运行 `gh auth login`。",
  "The repository has no remote named origin. Add one with `git remote add`.":
    "仓库没有名为 origin 的远程仓库。请用 `git remote add` 添加。",
  "Git could not push the branch.\n{0}": "Git 无法推送分支。\n{0}",
  "The branch was pushed, and then gh failed.\n{0}": "分支已推送，但随后 gh 失败了。\n{0:t}",
  "Check the repository's name, and `gh auth status`": "请检查仓库名称和 `gh auth status`",
  "gh listed no issues. {0}. It said: {1}": "gh 没有列出任何议题。{0:p}。它的输出：{1:t}",
  "Git could not create the branch {0}. Put this right and try again: {1}":
    "Git 无法创建分支{0}。请解决以下问题后重试：{1}",
  'Give "{0}" as a path inside the project, such as .env.': "请把“{0}”写成项目内部的路径，例如 .env。",
  "Check the URL, and that git can reach it from this machine without asking for a password":
    "请检查 URL，并确认 git 在这台机器上无需输入密码就能访问它",
  "Git could not clone it. {0}. Git said: {1}": "Git 无法克隆它。{0:p}。Git 的输出：{1}",
  "Give the folder of one project, with no other repository inside it": "请提供单个项目的文件夹，其中不能包含其他仓库",
  "Git could not take in {0}. {1}. Git said: {2}": "Git 无法纳入{0}。{1:p}。Git 的输出：{2}",
  "It was stopped after {0} minutes.": "它在{0:n}分钟后被停止。",
  "It was stopped before its end.": "它在结束之前被停止。",
  "It exited with code {0}.": "它以退出码{0:w}退出。",
  "There is no folder at {0}. Create it, or correct the path.": "{0}处没有文件夹。请创建它，或修正路径。",
  "{0} is a file. Give the folder that holds the project.": "{0}是一个文件。请提供项目所在的文件夹。",
  "Git cannot read {0}. Put this right and try again: {1}": "Git 无法读取{0}。请解决以下问题后重试：{1}",
  'The repository has no branch named "{0}"': "仓库没有名为“{0}”的分支",
  "The repository is on no branch": "仓库当前不在任何分支上",
  "{0}. Create one, or name one of: {1}.": "{0:p}。请创建一个，或从以下分支中指定：{1}。",
  "Commit in the card's worktree, or push the commit to that repository, then write back again.":
    "请在卡片的工作树中提交，或把提交推送到该仓库，然后再次回写。",
  "The goal's repository has no commit {0}. {1}": "目标的仓库中没有提交{0}。{1:t}",
  "The disk was full while it ran.": "运行期间磁盘已满。",
  "The disk that holds the data folder is full. Make room, and work goes on.":
    "数据文件夹所在的磁盘已满。腾出空间后，工作会继续。",
  "The goal's repository is missing. Move it back, or answer the goal's question about it.":
    "找不到目标的仓库。请把它移回去，或回答目标中关于它的问题。",
  "The repository was missing while it ran.": "运行期间找不到仓库。",
  "Give a folder on this machine, not a URL.": "请提供这台机器上的文件夹，而不是 URL。",
  "{0} has no branch {1}, so it is not this goal's repository.": "{0}中没有分支{1:w}，因此它不是这个目标的仓库。",
  "Loopboard needs git {0} or later, and found {1}. Install it.":
    "Loopboard 需要 git {0:w}或更高版本，而找到的是{1:t}。请安装它。",
  "The server's disk is full. Make room, and try again.": "服务器的磁盘已满。请腾出空间后重试。",
  "The repository that is there now does not have this goal's commits.": "现在位于该处的仓库没有这个目标的提交。",
};
