import type { Catalog } from "../template";

export const people: Catalog = {
  "A viewer can only read. Ask an owner to make you a member.": "查看者只能阅读。请让所有者把你设为成员。",
  "An invitation's token is good only for joining. Open its link.": "邀请的令牌只能用于加入。请打开邀请链接。",
  "Only an invitation's token can do this. You need no invitation.": "只有邀请的令牌才能这样做。你不需要邀请。",
  "Only an owner can do this. Ask one.": "只有所有者才能这样做。请联系一位所有者。",
  "That invitation has been used, was withdrawn or has expired. Ask an owner for a new one.":
    "这个邀请已被使用、撤回或已过期。请向所有者索取新的邀请。",
  "{0} is taken. Choose another name.": "{0:a}已被占用。请换一个名称。",
  "{0} has joined already, with another role. Change it in the list of people.":
    "{0:a}已经以另一个角色加入。请在成员列表中更改。",
  "There is no person named {0}. List the people.": "没有名为{0}的人。请查看成员列表。",
  "The built-in owner always stays an owner. To shut a browser out, revoke its token.":
    "内置的所有者始终是所有者。要让某个浏览器退出，请吊销它的令牌。",
  "{0} can no longer work on cards. Its work is kept.": "{0:a}已不能再处理卡片。成果已保留。",
  "This server does not answer to that Host. Use the address that it printed, or set its public URL.":
    "这台服务器不响应该 Host。请使用它打印出的地址，或设置它的公开 URL。",
  "That token has just been revoked. Get a new one.": "这个令牌刚刚被吊销。请获取新的令牌。",
  "There is no invitation {0}. List the invitations.": "没有邀请{0}。请查看邀请列表。",

  "A person may have {0} tokens. Revoke one first.": "每人最多有{0:n}个令牌。请先吊销一个。",
  "You have no token {0}. List the tokens.": "你没有令牌{0}。请查看令牌列表。",
};
