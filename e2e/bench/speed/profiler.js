// Loaded into the server, since NODE_OPTIONS may not hold --cpu-prof.
import { writeFileSync } from "node:fs";
import { Session } from "node:inspector";

const session = new Session();
session.connect();
session.post("Profiler.enable");
session.post("Profiler.start");
process.on("exit", () =>
  session.post("Profiler.stop", (_, { profile }) => writeFileSync(process.env.PROFILE, JSON.stringify(profile))),
);
