export const sandbox = {
  "sandbox.cannotStart": "这台机器无法启动沙箱：{cause}",
  "sandbox.inContainer": "如果 Loopboard 已经在容器中运行，可以用 LOOPBOARD_SANDBOX=off 启动它。",
  "sandbox.install": "运行 `{command}` 即可获得沙箱。",
  "sandbox.leaks": "{program} 放行了本应禁止的读取或写入。",
  "sandbox.needs": "在 Linux 上，沙箱需要 bubblewrap 和用户命名空间。",
  "sandbox.notInstalled": "{name} 尚未安装。",
  "sandbox.ranNothing": "{program} 没有运行任何命令。",
  "sandbox.ranWithout": "检查未在沙箱中运行，因此被测代码可以接触到隐藏检查和这台机器。",
  "sandbox.refusedHiddenWrite": "沙箱拒绝了它的一次写入。所有者可以在目标设置的“沙箱”（sandbox.write）中允许。",
  "sandbox.refusedWrite": "沙箱拒绝了对 {paths} 的写入。如果工作确实需要，所有者可以在目标设置的“沙箱”（sandbox.write）中允许。",
  "sandbox.turnedOff": "沙箱已被关闭。",
  "sandbox.works": "沙箱已可用。",
} as const;
