export const landing = {
  "event.cleared": "它自己的检查项已通过。",
  "event.queueAdvanced": "分支顶端的下一次检查已开始。",
  "event.setApart": "它将被单独检查。",
  "event.stackFailed": "一叠卡片未通过检查，将被拆分。",
  "landing.checkedTogether":
    "它与另外{others, plural, other { # 张卡片}}一起合入。目标的检查是在提交 {top} 上对它们一并运行的，并未在此卡片的提交上单独运行。",
  "next.ownRows": "正在运行它自己的测试",
  "next.splitting": "正在查找导致这一叠失败的卡片",
  "next.stacked": "正在与另外{others, plural, other { # 张卡片}}一起运行检查",
  "row.kept.extendedFiles": "候选版本上扩充之前的测试文件",
  "row.leftToStack": "它会在卡片合入时运行。",
} as const;
