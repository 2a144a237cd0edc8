export const worker = {
  "worker.handInTooLarge": "工作节点一次最多交回 1 GB 的提交和 LFS 文件，这次超出了。",
} as const;
