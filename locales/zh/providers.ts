export const providers = {
  "payer.key": "由 {name} 中的密钥按 token 付费。",
  "payer.keyNotSet": "服务器未设置 {name}。",
  "payer.login": "由你登录的账号付费。",
  "payer.loginNotKey": "由你登录的账号付费。除非把 {name} 列入要传递的变量，否则不会使用它。",
  "payer.none": "没有找到登录信息或密钥。",
  "payer.settings": "由 {chosenIn} 指定的账号付费。",
  "runner.contextTooSmall":
    "Ollama 给 {model} 的上下文只有 {context} 个 token，放不下卡片和工具，提示词的开头会被丢弃。请用 OLLAMA_CONTEXT_LENGTH=32768 或更大的值重启 Ollama，或调高模型的 num_ctx。",
  "runner.cutOff": "{model} 连续三次回复都因长度上限被截断。请把步骤拆小，或调高 maxOutputTokens。",
  "runner.cutOffRetried": "回复因长度上限被截断。已要求模型把步骤拆小。",
  "runner.outage": "{label} 的服务商出现故障或已满载，稍后会重试。它的说明：{said}",
  "wait.limitEnds": "{agent} 已达用量上限，{time} 恢复",
};
