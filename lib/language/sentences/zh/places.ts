import type { Catalog } from "../template";

export const places: Catalog = {
  "{0} holds back no {1}. Give a path from its heldBack.": "{0:k}没有扣留{1}。请给出其 heldBack 中的路径。",
  "{0} cannot be let through. {1}": "{0}无法放行。{1:t}",
  "{0} is being worked on. Let it through once the turn is over.": "{0:k}正在处理中。请等这一回合结束后再放行。",
  "{0} was dropped. Reopen it first.": "{0:k}已被放弃。请先重新打开它。",
  "{0} was let through, so the work is checked again.": "{0}已放行，因此将重新检查成果。",
  "Your newest commits are still being checked. Ask again once they have landed.":
    "你的最新提交仍在检查中。请等它们合入后再发起。",
  "Your branch is gone.": "你的分支已不存在。",
  "the addition of {0}": "对{0}的添加",
  "Your branch now has {0} of the goal's": "你的分支现已包含目标的{0:p}",
  "Its commit is no longer on the goal's branch": "它的提交已不在目标分支上",
  "Let {0} through": "已放行{0}",
  "Follows your branch {0}": "跟随你的分支{0}",
  "Keeps its commits in a repository of Loopboard's own": "其提交改存于 Loopboard 自己的仓库",
  "You rewrote the history below it.": "你改写了它之前的历史。",
  "You rewrote your history, and what {0} landed conflicts with it in {1}.":
    "你改写了历史，{0:k}合入的内容与之在{1:l}中冲突。",
  "{0} Make the change of commit {1} again.": "{0:t}请重新做出提交{1:w}的改动。",
  "Carry over a change of {0}": "迁移{0:k}的一项改动",
  "The goal takes in its commits, and is merged into it.": "目标会纳入它的提交，并最终合并到它。",
  "Your branch {0} is gone. Which branch should the goal follow?": "你的分支{0}已不存在。目标应跟随哪个分支？",
  "Choose one, or write another's name. If you bring it back, this question withdraws itself.":
    "请选择一个，或写出其他分支的名称。如果你恢复该分支，这个问题会自动撤回。",
  "The branch is back.": "分支已恢复。",
  "Add {0}, which {1} held back": "添加{1:k}扣留的{0}",
  "Your change {0} could not be put on the goal's branch. Try it again?": "你的改动{0:w}无法放到目标分支上。要重试吗？",
  "Put the cause right first.": "请先解决起因。",
  "It seems to hold a secret.": "它似乎含有密钥。",
  "It is a submodule, whose changes belong in its own repository.": "它是子模块，其改动应提交到它自己的仓库。",
  "It is a git repository of its own.": "它本身是一个 git 仓库。",
  "It is a file of environment settings, which often holds secrets.": "它是环境配置文件，这类文件常含有密钥。",
  "It is one of the goal's copy files, which are never committed.": "它是目标的复制文件之一，这类文件从不提交。",
  "It is a new file of over 5 MB.": "它是超过 5 MB 的新文件。",
  "It is a folder of installed dependencies.": "它是已安装依赖的文件夹。",
  "Git ignores it.": "Git 忽略了它。",
  "Its name is not UTF-8.": "它的名称不是 UTF-8。",
  "The agent put it aside, in a stash or on another branch.": "智能体把它搁置在了 stash 或另一个分支中。",
  "More files than can be listed stay in the card's folder.": "卡片的文件夹中还有更多文件，无法一一列出。",
  "Left out, since it seems to hold a secret": "因似乎含有密钥而未纳入",
  "Left out, since it is a repository of its own": "因本身是一个仓库而未纳入",
  "Left out, since your git would filter it": "因你的 git 会对其应用过滤器而未纳入",
  "Your git passes it through a filter, perhaps to encrypt it, and Loopboard runs none.":
    "你的 git 会让它经过一个过滤器（可能用于加密），而 Loopboard 不运行任何过滤器。",
  "{0} does not pass without what was held back. What should happen?": "缺少被扣留的内容，{0:k}无法通过。该怎么办？",
  "If it belongs in the project, let it through on the card, and the work is checked again.":
    "如果它应属于项目，请在卡片上放行，成果将重新接受检查。",
  "The commit that it was to merge is no longer on your branch.": "它要合并的提交已不在你的分支上。",
  "Outside the goal's folder": "在目标的文件夹之外",
  "It works in {0}, which is outside the project.": "它在{0}中工作，而该位置在项目之外。",
  "{0} has just changed. Try again.": "{0:k}刚刚发生了变化。请重试。",
  "Your branch {0} is gone. Ask to merge again.": "你的分支{0}已不存在。请重新发起合并。",
  "{0} has changed in a way that the goal has not taken in. Ask to merge again.":
    "{0}发生了目标尚未纳入的变化。请重新发起合并。",
  "It has a branch of that name already.": "其中已有同名分支。",
  "The branch {0} has no folder {1}. Commit it there first.": "分支{0}中没有文件夹{1}。请先把它提交到该分支。",
  "The card's folder was deleted in mid-turn, and that turn's edits with it.":
    "卡片的文件夹在回合中途被删除，该回合的改动也随之丢失。",
  "Only a commit can be let through for {0}. Commit and push there first, in {1}.":
    "对{0}只能放行一个提交。请先在{1}中提交并推送。",
  "{0} is no longer in the card's folder.": "{0}已不在卡片的文件夹中。",
  "{0} is git's own folder. Give {1}.": "{0}是 git 自己的文件夹。请给出{1}。",
  "Your git configuration asks for signed commits, so unlock the key for the server.":
    "你的 git 配置要求对提交签名，请为服务器解锁密钥。",
  "The commit could not be signed. {0} Git said: {1}": "无法为提交签名。{0:t}Git 的输出：{1}",
  "git commit-tree failed in {0}: {1}": "git commit-tree 在{0}中失败：{1}",
  "Set-up failed in the card's folder, so the turn starts without it.":
    "卡片文件夹中的环境准备命令失败，因此这一回合在没有它的情况下开始。",
  "Git could not pack the goal's commits. For a partial clone, run git fetch --refetch --no-filter there first. Git said: {0}":
    "Git 无法打包目标的提交。如果是部分克隆，请先在其中运行 git fetch --refetch --no-filter。Git 的输出：{0}",
};
