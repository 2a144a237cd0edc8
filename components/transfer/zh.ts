export default {
  "Take it to another install": "迁移到另一处安装",
  "One file with its cards, history, proof, memories and commits. Load it there from New goal.":
    "一个文件，包含卡片、历史、证明、记忆和提交。在那边的“新建目标”页面载入。",
  "Export the goal": "导出目标",
  "The file holds your private data: the code with its history, transcripts, private evidence and the hidden check. It holds none of Loopboard's tokens.":
    "文件包含你的私密数据：代码及其历史、运行记录、私密证据和隐藏检查。其中没有 Loopboard 的任何令牌。",
  "Load an export": "载入导出文件",
  "Load an exported goal": "载入导出的目标",
  "It arrives paused, and shows you its commands before any of them runs.":
    "载入后处于暂停状态，任何命令运行之前都会先给你看。",
  "Load the goal": "载入目标",
  "The exported file": "导出的文件",
  "Its repository on this machine": "它在本机上的仓库",
  "A folder or a git URL. Leave it empty, and Loopboard makes one of its own from the file.":
    "文件夹或 git URL。留空则由 Loopboard 根据文件自建一个。",
  "Your branch there": "你在该仓库的分支",
  "Default: the one that it followed.": "默认：它原先跟随的分支。",
  "Its key here": "它在这里的编号",
  "Default: its own, or the next free one.": "默认：原编号，或下一个可用编号。",
  "It is here already, as {goal}, so nothing was added. To load a second copy, give it a new key.":
    "它已经在这里了（{goal}），因此没有添加任何内容。要再载入一份，请给它一个新编号。",
  "{goal} is loaded, and paused": "{goal} 已载入并暂停",
  "{from} is loaded as {goal}, and paused": "{from} 已载入为 {goal} 并暂停",
  "Nothing runs until you answer. The question also waits in your inbox.":
    "在你回答之前不会运行任何东西。这个问题也在收件箱里等你。",
  "Look at the board first": "先看看看板",
};
