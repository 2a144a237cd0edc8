import { describe } from "vitest";
import { useServer } from "../support/fixture";
import { temporaryFolder } from "../support/temporary";
import { describeTurns } from "./turns";

const home = temporaryFolder("home");
const app = useServer({ env: { HOME: home } });

describe.concurrent("on the server", () => describeTurns(() => app.server, home));
