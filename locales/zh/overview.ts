export const overview = {
  "overview.aMember": "某位成员",
  "overview.anyAgent": "任何智能体",
  "overview.askedBy": "由 {askedBy} 提出。",
  "overview.autopilotOff": "{reason}自动驾驶已关闭。",
  "overview.holdsLease": "持有它的租约。",
  "overview.mayClaim": "可以认领：{title}",
  "overview.moveToRunning": "把“{title}”移到“运行中”",
  "overview.starts": "开始处理：{title}",
  "overview.theServer": "服务器",
  "overview.you": "你",
} as const;
