export const webhook = {
  "webhook.answered": "It answered {status}.",
  "webhook.feishuRefused": "Feishu refused it with code {code}: {msg}",
  "webhook.unreachable": "It could not be reached. Check its address. {cause}",
} as const;
