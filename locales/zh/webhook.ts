export const webhook = {
  "webhook.answered": "它返回了 {status}。",
  "webhook.feishuRefused": "飞书拒绝了它，错误码 {code}：{msg}",
  "webhook.unreachable": "无法连接。请检查它的地址。{cause}",
} as const;
