import type { Catalog } from "../template";

export const sandbox: Catalog = {
  "Only an owner can set a goal's sandbox. Ask one.": "只有所有者才能设置目标的沙箱。请联系所有者。",
  "must start with / or ~/": "必须以 / 或 ~/ 开头",
  "The sandbox could not start it.": "沙箱无法启动它。",
  "{0} ran nothing.": "{0}没有运行任何命令。",
  "{0} let a forbidden read or write through.": "{0}放行了本应禁止的读取或写入。",
  "{0} is not installed.": "{0:w}尚未安装。",
  "No sandbox can start on this machine: {0}": "这台机器无法启动沙箱：{0:t}",
  "If Loopboard already runs in a container, you can start it with LOOPBOARD_SANDBOX=off.":
    "如果 Loopboard 已经在容器中运行，可以用 LOOPBOARD_SANDBOX=off 启动它。",
  "Run `{0}` to get one.": "运行 `{0}` 即可获得沙箱。",
  "On Linux it needs bubblewrap, and user namespaces.": "在 Linux 上，沙箱需要 bubblewrap 和用户命名空间。",
  "Waits for a sandbox": "等待沙箱",
  "Agents and checks wait for a sandbox. Can an owner install one on the server?":
    "智能体和检查正在等待沙箱。所有者能否在服务器上安装一个？",
  "Once a sandbox works, this question withdraws itself and the work goes on. No restart is needed.":
    "沙箱可用后，这个问题会自动撤回，工作随即继续，无需重启。",
  "Look again": "再检测一次",
  "If there is still no sandbox, you are asked again.": "如果仍然没有沙箱，会再次询问你。",
  "The sandbox was turned off.": "沙箱已被关闭。",
  "The sandbox works.": "沙箱已可用。",
  "Noted the files outside the repository that the checks name": "记录了检查所引用的仓库外文件",
  "A check relies on {0}, outside the repository, which has changed since the check was set.":
    "某项检查依赖仓库外的{0:l}，而它在检查设定之后发生了变化。",
  "A file that the hidden check names has changed since the check was set.":
    "隐藏检查所引用的文件在检查设定之后发生了变化。",
  "If that change is yours, choose Verify again.": "如果是你修改的，请选择“再次验证”。",
  "The sandbox refused a write to {0}. If the work needs that, an owner can allow it in the goal's settings, under sandbox.write.":
    "沙箱拒绝了对{0:l}的写入。如果工作确实需要，所有者可以在目标设置的“沙箱”（sandbox.write）中允许。",
  "The sandbox refused it a write. An owner can allow that in the goal's settings, under sandbox.write.":
    "沙箱拒绝了它的一次写入。所有者可以在目标设置的“沙箱”（sandbox.write）中允许。",
  "The checks ran with no sandbox, so the code under test could reach the hidden check and the machine.":
    "检查未在沙箱中运行，因此被测代码可以接触到隐藏检查和这台机器。",
  "The checks' files count as they are now, and the work is checked again.":
    "以检查文件的当前内容为准，并重新检查这项工作。",
};
