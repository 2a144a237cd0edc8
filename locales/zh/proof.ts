export const proof = {
  "proof.byYourCommit": "你自己的提交",
  "proof.fileChanged": "{file} 又被 {by} 改动了。",
  "proof.freshCheckAsked": "有人要求重新检查。",
  "proof.hiddenFileChanged": "隐藏检查所引用的文件在检查设定之后发生了变化。",
  "proof.historyRewritten": "你改写了它之前的历史。",
  "proof.noWorkspace": "这个目标没有工作区，因此没有检查能作出判定。",
  "proof.nothingToCheck": "没有可检查的工作区。",
  "proof.pinnedFileChanged": "某项检查依赖仓库外的 {names}，而它在检查设定之后发生了变化。",
  "proof.ranNothing": "服务器没有运行任何命令。已知的只有卡片持有者的自述。",
  "proof.regression": "出现回归。{detail}",
  "proof.verifyAgainIfYours": "如果是你修改的，请选择“再次验证”。",
} as const;
