export const retired = {
  "delivery.description": "\n描述：\n{body}",
  "delivery.ifOpen": "\n如果该分支已有未关闭的拉取请求：",
  "delivery.includesCards": "其中包含 {beneath}，{key} 是在其基础上检查的。",
} as const;
