import type { Catalog } from "../template";

const bounds = [
  ["Too small", ">=", "不能小于", "至少要有"],
  ["Too small", ">", "必须大于", "必须多于"],
  ["Too big", "<=", "不能大于", "最多只能有"],
  ["Too big", "<", "必须小于", "必须少于"],
];

/** The messages that zod writes itself. */
export const zod: Catalog = {
  ...Object.fromEntries(
    bounds.flatMap(([fault, sign, number, size]) => [
      [`${fault}: expected number to be ${sign}{0}`, `${number}{0:n}`],
      [`${fault}: expected int to be ${sign}{0}`, `${number}{0:n}`],
      [`${fault}: expected string to have ${sign}{0} characters`, `${size}{0:n}个字符`],
      [`${fault}: expected array to have ${sign}{0} items`, `${size}{0:n}项`],
    ]),
  ),
  "Invalid input": "输入无效",
  "Invalid input: expected {0}": "应为{0:w}",
  "Invalid input: expected {0}, received {1}": "应为{0:p}，收到的是{1:p}",
  "Invalid option: expected one of {0}": "应为以下之一：{0:w}",
  "Invalid discriminator value. Expected {0}": "应为以下之一：{0:l}",
  "Invalid string: must match pattern {0}": "必须符合格式{0:w}",
  "Invalid string: must start with {0}": "必须以{0:w}开头",
  "Invalid number: must be a multiple of {0}": "必须是{0:n}的倍数",
  "Invalid key in record": "其中有无效的键",
  "Invalid URL": "不是有效的 URL",
  "Invalid ISO datetime": "不是有效的 ISO 日期时间",
  "Unrecognized key: {0}": "未知字段：{0:l}",
  "Unrecognized keys: {0}": "未知字段：{0:l}",
  string: "文本",
  number: "数字",
  int: "整数",
  boolean: "布尔值",
  array: "列表",
  object: "对象",
  record: "对象",
  null: "空值",
  undefined: "空值",
  NaN: "非数字",
  Infinity: "无穷大",
};
