export const access = {
  "access.builtInOwner": "The built-in owner always stays an owner. To shut a browser out, revoke its token.",
  "access.invitationOnlyJoins": "An invitation's token is good only for joining. Open its link.",
  "access.invitationSpent": "That invitation has been used, was withdrawn or has expired. Ask an owner for a new one.",
  "access.inviteesOnly": "Only an invitation's token can do this. You need no invitation.",
  "access.joinedAlready": "{joined} has joined already, with another role. Change it in the list of people.",
  "access.ownCardOnly": "A turn's token is good for its own card only, which is {card}.",
  "access.ownersOnly": "Only an owner can do this. Ask one.",
  "access.ownersSetSandbox": "Only an owner can set a goal's sandbox. Ask one.",
  "access.peopleOnly": "Only a person can do this. Ask one, with a gate on your card.",
  "access.viewersRead": "A viewer can only read. Ask an owner to make you a member.",
} as const;
