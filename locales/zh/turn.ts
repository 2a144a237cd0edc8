export const turn = {
  "turn.goalNotOpened": "无法打开它的文件夹。",
  "turn.notSaved": "这个回合的成果无法提交，仍留在卡片的文件夹中。{cause}",
  "turn.notSetUp": "回合的准备工作失败了。",
  "turn.repositoryReplaced": "现在位于该处的仓库没有这个目标的提交。",
  "turn.runnerRemoved": "{agent} 已没有运行器。请在“智能体”页面为它配置一个。",
  "turn.serverStopping": "服务器正在停止。",
  "turn.stopped": "回合已停止。",
  "turn.stoppedAfterWriteback": "智能体已回写，随后被停止。",
  "turn.timedOut": "回合达到了时间上限。",
} as const;
