export default {
  "Held back": "已扣留",
  "Kept, but not checked and not part of what lands.": "已保留，但未经检查，也不会合入。",
  "Let through": "放行",
  "Let it through": "确认放行",
  "Let {path} through?": "要放行 {path} 吗？",
  "It lands on the goal's branch in a commit of its own.": "它会以一个单独的提交合入目标分支。",
  "It becomes part of the card's work, and is checked with the rest.":
    "它会成为卡片成果的一部分，并与其余内容一起接受检查。",
  "Once it is merged or pushed, a secret in it stays in the history.": "一旦合并或推送，其中的密钥就会留在历史中。",
  "Only the pointer to the submodule's commit lands. Push that commit yourself.":
    "只有指向子模块提交的指针会合入。请自行推送该提交。",
  "The files are in {folder}": "文件位于 {folder}",
  "The files are on the worker {worker}, in {folder}": "文件位于工作节点 {worker} 的 {folder}",
  "{count} held back": "扣留了 {count} 项",
  "Set-up failed in this folder. Its output ended with:": "此文件夹中的环境准备失败了。其输出的结尾是：",
};
