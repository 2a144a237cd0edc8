/** Who pays for an agent's turns, and what its provider does. */
export const providers = {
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
