/** Issues and pull requests on GitHub. */
export const forgeTexts = {
  "It conflicts with the branch that it is for.": "它与目标分支有冲突。",
  "Someone else has pushed to it, so its failed checks go to no agent.":
    "有别人向它推送过，因此未通过的检查不会交给智能体。",
  "No check or review yet.": "还没有检查或评审。",
  "Pull request #{number}": "拉取请求 #{number}",
  "The goal's, with {count, plural, one {# card} other {# cards}}": "属于整个目标，含 {count} 张卡片",
  "The mended work has not been pushed.": "修补后的工作尚未推送。",
  "In review": "评审中",
  Merged: "已合并",
  "Closed unmerged": "已关闭，未合并",
  "Check failed": "检查未通过",
  "Checks running": "检查进行中",
  "Check not run": "检查未运行",
  Approved: "已批准",
  "Changes asked": "要求修改",
  "Not pushed": "未推送",
  "Follow issues with this label": "跟踪带有此标签的议题",
  "Each becomes a card. One by someone with no write access waits for your approval.":
    "每个议题会成为一张卡片。没有写入权限的人提出的议题需要你批准。",
  "Issues and pull requests are in": "议题和拉取请求所在的仓库",
  "Leave it empty for origin. If origin is a fork, name its upstream.":
    "留空表示 origin。如果 origin 是复刻仓库，请填写它的上游。",
  "Seconds between looks": "查看间隔（秒）",
  "Send failed checks and review comments back to the card": "把未通过的检查和评审意见退回给卡片",
  "The mended work is proved again, and pushed only when you approve it.":
    "修补后的工作会重新证明，只有你批准后才会推送。",
  "Up to date with GitHub.": "已与 GitHub 同步。",
  "Following {issues, plural, one {# open issue} other {# open issues}} and {pulls, plural, one {# open pull request} other {# open pull requests}}.":
    "正在跟踪 {issues} 个打开的议题和 {pulls} 个打开的拉取请求。",
  "Look now": "立即查看",
  "Cannot read GitHub": "无法读取 GitHub",
  "The server looks through gh, with your login. It needs no public address.":
    "服务器通过 gh 以你的登录身份查看，不需要公网地址。",
  "Save GitHub settings": "保存 GitHub 设置",
  "Ask to push": "请求推送",
  "Checking it by itself": "正在单独检查",
  GitHub: "GitHub 设置",
};
