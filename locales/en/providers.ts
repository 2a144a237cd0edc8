/** Who pays for an agent's turns, and what its provider does. */
export const providers = {
  "firstDay.cost.listPrice":
    "That is the price by the token. A subscription counts the turn against its limits instead.",
  "firstDay.cost.noPrice":
    "{tokens} tokens, at an unknown cost. A limit in dollars holds only once the agent has prices.",
  "firstDay.cost.ok": "{cost}, and {tokens} tokens.",
  "firstDay.cost.unknown": "It reported no usage, so only limits on turns and minutes hold for it.",
  "firstDay.edit.none": "It changed no file. Check that its model can use tools, and its permissions.",
  "firstDay.edit.ok": "It changed files in the card's folder, and they were saved.",
  "firstDay.login.command": "A plain command's login does not show.",
  "firstDay.login.ok": "The model answered.",
  "firstDay.login.silent": "No model answered. Check the agent's model and its connection.",
  "firstDay.mcp.command": "A plain command gets no MCP tools.",
  "firstDay.mcp.ok": "It called Loopboard's tools.",
  "firstDay.mcp.unused": "No call of Loopboard's tools worked. It can still write back through the file.",
  "firstDay.notReached": "Not reached.",
  "firstDay.proof.failed":
    "The set-up works, but this fix was not proven. A real card would go back for another turn. Try again, or try a more capable model.",
  "firstDay.proof.ok": "The server proved the fix.",
  "firstDay.sandbox.off": "LOOPBOARD_SANDBOX is off, so the agent can reach all that you can.",
  "firstDay.sandbox.ok": "{program} refused a forbidden read and write.",
  "firstDay.writeback.none":
    "It handed in no writeback with a root cause. Allow more dollars if it was stopped, or try a more capable model.",
  "firstDay.writeback.notDone":
    "It wrote back “{type}”, and not “done”. Try again, or try a more capable model. It said: {summary}",
  "firstDay.writeback.ok": "It wrote back “done”, with a root cause.",
  "payer.key": "The key in {name} pays, by the token.",
  "payer.keyNotSet": "{name} is not set for the server.",
  "payer.login": "Your login pays.",
  "payer.loginNotKey": "Your login pays. {name} is not used, unless you name it among the variables to pass on.",
  "payer.none": "No login or key was found.",
  "payer.settings": "The account that {chosenIn} names pays.",
  "runner.contextTooSmall":
    "Ollama gives {model} a context of {context} tokens, too few for the card and the tools, and would drop the start of the prompt. Restart Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more, or raise the model's num_ctx.",
  "runner.cutOff":
    "Three replies of {model} in a row were cut off at their limit. Work in smaller steps, or raise maxOutputTokens.",
  "runner.cutOffRetried": "The reply was cut off at its limit. The model is asked for smaller steps.",
  "runner.outage": "The provider of {label} is failing or full, and is tried again after a wait. It said: {said}",
  "wait.limitEnds": "{agent} is at its limit until {time}",
} as const;
