export default {
  "Open in {editor}": "在 {editor} 中打开",
  "Open {place} in {editor}": "在 {editor} 中打开 {place}",
  "Copy the path": "复制路径",
  "Copied the path": "已复制路径",
  "Select the path, and copy it": "请选中路径并复制",
  "Opening a copy of its work. Edits there do not reach the card.": "正在打开其工作的副本。在那里的修改不会进入卡片。",
  "Opening the folder that it works in.": "正在打开它的工作文件夹。",
};
