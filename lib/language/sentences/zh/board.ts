import type { Catalog } from "../template";

export const board: Catalog = {
  "{0} is already in {1}.": "{0:w} 已在“{1:p}”中。",
  Backlog: "待办池",
  Ready: "就绪",
  Running: "运行中",
  Verifying: "验证中",
  "Needs you": "需要你",
  Monitoring: "监控中",
  Done: "已完成",
  Dropped: "已放弃",
};
