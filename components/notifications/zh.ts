export default {
  "Keep a Loopboard tab open. However many there are, you are told once.":
    "请保持一个 Loopboard 标签页打开。无论打开多少个，都只通知一次。",
  "It needs your permission, and an open Loopboard tab.": "需要你授权，并保持一个 Loopboard 标签页打开。",
  "This browser blocks them. Allow notifications in its settings for this site.":
    "浏览器已屏蔽通知。请在此网站的设置中允许通知。",
  "This browser cannot show them here: it needs HTTPS or localhost. Use a webhook instead.":
    "浏览器无法在此显示通知：需要 HTTPS 或 localhost。请改用 Webhook。",
  "Notify me when a question opens": "有新问题时通知我",
  "One for each new question. Private evidence and local paths are left out.":
    "每个新问题通知一次，不含私密证据和本地路径。",
  "In this browser": "在此浏览器中",
  "A question about private data is waiting.": "有一个涉及私密数据的问题等你回答。",
  "Loopboard needs you": "Loopboard 需要你",
  "{count} new questions are waiting.": "有 {count} 个新问题等你回答。",
  "A question is waiting.": "有一个问题等你回答。",
  "{name} needs you": "{name} 需要你",
  "Plain JSON": "纯 JSON",
  Feishu: "飞书",
  "The webhook's secret": "Webhook 密钥",
  "Copy it now: it is shown only once. Your receiver checks each request's signature with it.":
    "请立即复制：它只显示这一次。接收方用它校验每个请求的签名。",
  "Add a webhook": "添加 Webhook",
  "Add webhook": "添加 Webhook",
  URL: "URL",
  "Only its host is shown again.": "之后只会显示其主机名。",
  Shape: "格式",
  "Signing secret": "签名密钥",
  "The bot's own, if it checks signatures.": "若机器人开启了签名校验，请填写它的密钥。",
  "Leave it empty, and one is made for you.": "留空则自动生成。",
  Delivered: "已送达",
  "Nothing sent yet": "尚未发送过",
  Remove: "移除",
  "Remove this webhook?": "移除此 Webhook？",
  "No more questions are sent to {origin}.": "将不再向 {origin} 发送问题。",
  Webhooks: "Webhook",
  "They work with the browser closed. A delivery that fails is tried again.":
    "关闭浏览器后依然有效。发送失败会自动重试。",
  "None yet. Add one to get each question in Slack, Feishu or a service of your own.":
    "暂无。添加后，每个问题都会发到 Slack、飞书或你自己的服务。",
};
