export const access = {
  "access.builtInOwner": "内置的所有者始终是所有者。要让某个浏览器退出，请吊销它的令牌。",
  "access.invitationOnlyJoins": "邀请的令牌只能用于加入。请打开邀请链接。",
  "access.invitationSpent": "这个邀请已被使用、撤回或已过期。请向所有者索取新的邀请。",
  "access.inviteesOnly": "只有邀请的令牌才能这样做。你不需要邀请。",
  "access.joinedAlready": "{joined} 已经以另一个角色加入。请在成员列表中更改。",
  "access.ownCardOnly": "回合的令牌只能用于它自己的卡片，即 {card}。",
  "access.ownersOnly": "只有所有者才能这样做。请联系一位所有者。",
  "access.ownersSetSandbox": "只有所有者才能设置目标的沙箱。请联系所有者。",
  "access.peopleOnly": "只有人才能这样做。请在你的卡片上设一个关卡来询问。",
  "access.viewersRead": "查看者只能阅读。请让所有者把你设为成员。",
} as const;
