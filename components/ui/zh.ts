export default {
  "The browser would not copy it. Select the text and copy it yourself.": "浏览器不允许复制。请选中文字后手动复制。",
  Copied: "已复制",
  Copy: "复制",
  Close: "关闭",
  "Image: {alt}": "图片：{alt}",
  Image: "图片",
  "To do": "待办",
  Loading: "正在加载",
  "This could not be loaded": "无法加载此内容",
  "Try again": "重试",
};
