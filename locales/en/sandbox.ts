export const sandbox = {
  "sandbox.cannotStart": "No sandbox can start on this machine: {cause}",
  "sandbox.inContainer": "If Loopboard already runs in a container, you can start it with LOOPBOARD_SANDBOX=off.",
  "sandbox.install": "Run `{command}` to get one.",
  "sandbox.leaks": "{program} let a forbidden read or write through.",
  "sandbox.needs": "On Linux it needs bubblewrap, and user namespaces.",
  "sandbox.notInstalled": "{name} is not installed.",
  "sandbox.ranNothing": "{program} ran nothing.",
  "sandbox.ranWithout": "The checks ran with no sandbox, so the code under test could reach the hidden check and the machine.",
  "sandbox.refusedHiddenWrite": "The sandbox refused it a write. An owner can allow that in the goal's settings, under sandbox.write.",
  "sandbox.refusedWrite": "The sandbox refused a write to {paths}. If the work needs that, an owner can allow it in the goal's settings, under sandbox.write.",
  "sandbox.turnedOff": "The sandbox was turned off.",
  "sandbox.works": "The sandbox works.",
} as const;
