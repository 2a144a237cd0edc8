export const check = {
  "check.notTried": "未尝试，因为环境准备命令失败了。",
  "check.replacedByLink": "{path} 被替换成了链接",
  "check.setUpFailed": "卡片文件夹中的环境准备命令失败，因此这一回合在没有它的情况下开始。",
  "check.shellDidNotStart": "Shell 未能启动：{excerpt}",
  "check.writebackTooLarge": "一次回写最多 {bodyBytes} 字节。请缩短它。",
} as const;
