/** Who pays for an agent's turns, and what its provider does. */
export const providers = {
  "try.cost.listPrice": "That is the price by the token. A subscription counts the turn against its limits instead.",
  "try.cost.noPrice": "{tokens} tokens, at an unknown cost. A limit in dollars holds only once the agent has prices.",
  "try.cost.ok": "{cost}, and {tokens} tokens.",
  "try.cost.unknown": "It reported no usage, so only limits on turns and minutes hold for it.",
  "try.edit.none": "It changed no file. Check that its model can use tools, and its permissions.",
  "try.edit.ok": "It changed files in the card's folder, and they were saved.",
  "try.login.command": "A plain command's login does not show.",
  "try.login.ok": "The model answered.",
  "try.login.silent": "No model answered. Check the agent's model and its connection.",
  "try.mcp.command": "A plain command gets no MCP tools.",
  "try.mcp.ok": "It called Loopboard's tools.",
  "try.mcp.unused": "No call of Loopboard's tools worked. It can still write back through the file.",
  "try.notReached": "Not reached.",
  "try.proof.failed":
    "The set-up works, but this fix was not proven. A real card would go back for another turn. Try again, or try a more capable model.",
  "try.proof.ok": "The server proved the fix.",
  "try.sandbox.off": "LOOPBOARD_SANDBOX is off, so the agent can reach all that you can.",
  "try.sandbox.ok": "{program} refused a forbidden read and write.",
  "try.writeback.none":
    "It handed in no writeback with a root cause. Allow more dollars if it was stopped, or try a more capable model.",
  "try.writeback.notDone":
    "It wrote back “{type}”, and not “done”. Try again, or try a more capable model. It said: {summary}",
  "try.writeback.ok": "It wrote back “done”, with a root cause.",
  "payer.key": "The key in {name} pays, by the token.",
  "payer.keyNotSet": "{name} is not set for the server.",
  "payer.login": "Your login pays.",
  "payer.loginNotKey": "Your login pays. {name} is not used, unless you name it among the variables to pass on.",
  "payer.none": "No login or key was found.",
  "payer.settings": "The account that {chosenIn} names pays.",
  "payer.storedKey": "The API key that the client has stored pays, by the token.",
  "runner.contextTooSmall":
    "Ollama gives {model} a context of {context} tokens, too few for the card and the tools, and would drop the start of the prompt. Restart Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more, or raise the model's num_ctx.",
  "runner.cutOff":
    "Three replies of {model} in a row were cut off at their limit. Work in smaller steps, or raise maxOutputTokens.",
  "runner.cutOffRetried": "The reply was cut off at its limit. The model is asked for smaller steps.",
  "runner.outage": "The provider of {label} is failing or full, and is tried again after a wait. It said: {said}",
  "wait.limitEnds": "{agent} is at its limit until {time}",
} as const;
