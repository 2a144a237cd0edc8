export const landing = {
  "landing.branchIsBack": "分支已恢复。",
  "landing.changeConflicts": "{commit} 与目标的分支在 {conflict} 中冲突",
  "landing.changeFailed": "无法合入 {commit}：{error}",
  "landing.changeNotNeeded": "目标的分支无需为 {commit} 做任何更改",
  "landing.conflicts": "它与较新的成果在 {files} 中冲突。这不算失败。",
  "landing.mergeMoot": "它要合并的提交已不在你的分支上。",
  "landing.noGain": "它的测量值为 {measured}，基线为 {base}，因此没有合入。",
  "landing.repositoryIsBack": "仓库回来了。",
  "landing.resolveConflicts": "成果与此后合入的内容在 {files} 中冲突。请解决冲突标记。",
  "landing.rewriteConflicts": "你改写了历史，{key} 合入的内容与之在 {files} 中冲突。",
} as const;
