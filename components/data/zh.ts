export default {
  "The server did not answer. Check that Loopboard is running, or reload the page.":
    "服务器没有响应。请确认 Loopboard 正在运行，或刷新页面。",
};
