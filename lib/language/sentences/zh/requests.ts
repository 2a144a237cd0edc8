import type { Catalog } from "../template";

export const requests: Catalog = {
  "must be a git commit id": "必须是 git 提交的 ID",
  "must be the nextCursor of the last reply": "必须是上一次响应中的 nextCursor",
  "is required": "必须填写",
  "is not a known field. Check its spelling, or leave it out": "不是已知字段。请检查拼写，或把它去掉",
  "body: It is not valid JSON. {0}": "body：不是有效的 JSON。{0:t}",
  "body: It must be a JSON object.": "body：必须是 JSON 对象。",
  "It is not UTF-8 text. Save it as UTF-8, or from a spreadsheet as CSV UTF-8.":
    "它不是 UTF-8 文本。请另存为 UTF-8；电子表格请另存为“CSV UTF-8”。",
  " and {0} more": "及另外{0:n}项",
  "A question about private data is waiting.": "有一个涉及私有数据的问题在等待回答。",
  "This is a test. Questions that need you will arrive here.": "这是一条测试消息。需要你回答的问题会发到这里。",
  "Check this webhook": "检查这个 Webhook",
  "Loopboard needs you": "Loopboard 需要你",
  "Answer {0}": "回答{0:w}",
  "must not hold a password. Use the signature instead": "不能包含密码。请改用签名",
  "There is no operation named {0}.": "没有名为{0}的操作。",
  "A turn's token is good for its own card only, which is {0}.": "回合的令牌只能用于它自己的卡片，即{0:w}。",
  "Only a person can do this. Ask one, with a gate on your card.": "只有人才能这样做。请在你的卡片上设一个关卡来询问。",
  "must be a full path on the server's machine": "必须是服务器所在机器上的完整路径",
  "There is no output named {0}.": "没有名为{0:w}的输出。",
  "Requests from another Origin are refused. Use Loopboard's own pages.":
    "来自其他 Origin 的请求会被拒绝。请使用 Loopboard 自己的页面。",
  "That token is not known. It may have been replaced, or its turn may be over. Get a new one.":
    "无法识别这个令牌。它可能已被替换，或它的回合已经结束。请获取新的令牌。",
  "Send `Authorization: Bearer <token>`, or open the sign-in link that the server printed.":
    "请发送 `Authorization: Bearer <token>`，或打开服务器打印出的登录链接。",
  "A token may make {0} requests a second. Wait a second.": "一个令牌每秒最多发出{0}个请求。请稍等一秒。",
  "These pages run only inside Loopboard's server. Start it with `npm start`.":
    "这些页面只能在 Loopboard 的服务器中运行。请用 `npm start` 启动它。",
  "That output is not open to you. Your card's evidence names the outputs that are.":
    "你无权查看这份输出。你可以查看的输出都列在你的卡片的证据中。",
  "Use at most {0} characters.": "最多使用{0:n}个字符。",
  "That Idempotency-Key was used for a different request. Use a new key.":
    "这个 Idempotency-Key 已用于另一个请求。请换一个新的。",
  "The worktree could not be made. Check that {0} is still there. {1}": "无法创建工作树。请检查{0}是否还在。{1:t}",
  "The goal has no workspace, so its cards have no worktree.": "这个目标没有工作区，因此它的卡片没有工作树。",
  "There is no lesson {0}. List the memories.": "没有经验{0:w}。请查看记忆列表。",
  "The server failed, and its log says more. {0}": "服务器出错了，详情见它的日志。{0:t}",
  "The log ends at {0}. Give a number up to that.": "日志到{0}为止。请提供不超过它的数字。",
  "There is no webhook {0}. List the webhooks.": "没有 Webhook {0:w}。请查看 Webhook 列表。",
  "The change could not be stored, and nothing was changed. Check the disk, then try again. {0}":
    "更改无法保存，也没有任何内容被改动。请检查磁盘，然后重试。{0:t}",
  "Event {0} of {1} ({2}) was written by a newer Loopboard. Upgrade to open this data.":
    "{1}的事件{0}（{2}）是由更新版本的 Loopboard 写入的。请升级后再打开这些数据。",
  "There is no route {0} {1}. See {2}/openapi.json.": "没有路由{0} {1}。请参阅{2}/openapi.json。",
  "This request's body may hold {0} bytes. Send less, or link to it.":
    "这个请求的正文最多{0}字节。请少发一些，或改用链接。",
  "They are not built. Run `npm run build`.": "页面尚未构建。请运行 `npm run build`。",
  "Loopboard's pages could not be served. {0}\n": "无法提供 Loopboard 的页面。{0:t}\n",
  "Sign in, or give a person's or an agent's token as auth.token.": "请登录，或在 auth.token 中提供人或智能体的令牌。",
  "must not contain a NUL character or half of a surrogate pair": "不能包含 NUL 字符或不完整的代理对",
  "must be a glob such as src/**/*.ts, with each bracket closed":
    "必须是形如 src/**/*.ts 的通配模式，且每个括号都要闭合",
  "must have at most four stars in one name": "一个名称中最多只能有四个星号",
  "The body holds over {0} values. Send less.": "正文包含的值超过了{0:n}个。请少发一些。",
  "It is nested over {0} levels deep. Flatten it.": "嵌套超过了{0:n}层。请把它展平。",
  "must be up to 12 letters and digits, and start with a letter": "最多 12 个字母或数字，且必须以字母开头",
  "The worktree is the turn's own folder, on the worker {0}.": "工作树就是该回合自己的文件夹，位于工作节点{0:a}上。",
  "A request's address and headers may hold {0} bytes. Send less.": "请求的地址和头部最多{0:n}字节。请少发一些。",
  "The request is not valid HTTP. Check its address and headers. {0}": "请求不是有效的 HTTP。请检查它的地址和头部。{0}",
  "body: The connection closed before its end. Send it again.": "body：连接在正文结束前就关闭了。请重新发送。",
  "Sign in first.": "请先登录。",
  "It has a % that does not start a UTF-8 escape. Copy the link again, whole.":
    "其中有一个 % 不是有效的 UTF-8 转义。请重新复制完整的链接。",
  "An action's arguments are a JSON list. Programs use /api/v1.": "操作的参数必须是 JSON 列表。程序请使用 /api/v1。",
};
