import type { Catalog } from "../template";

export const sandbox: Catalog = {
  "Only an owner can set a goal's sandbox. Ask one.": "只有所有者才能设置目标的沙箱。请联系所有者。",
  "must start with / or ~/": "必须以 / 或 ~/ 开头",
  "The sandbox could not start it.": "沙箱无法启动它。",
  "{0} ran nothing.": "{0}没有运行任何命令。",
  "{0} let a forbidden read or write through.": "{0}放行了本应禁止的读取或写入。",
  "{0} is not installed.": "{0:w}尚未安装。",
  "No sandbox can start on this machine: {0}": "这台机器无法启动沙箱：{0:t}",
};
