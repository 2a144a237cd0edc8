import type { Catalog } from "../template";
import { board } from "./board";
import { checks } from "./checks";
import { exchange } from "./exchange";
import { gates } from "./gates";
import { glue } from "./glue";
import { goals } from "./goals";
import { landing } from "./landing";
import { leases } from "./leases";
import { loops } from "./loops";
import { next } from "./next";
import { people } from "./people";
import { places } from "./places";
import { requests } from "./requests";
import { rows } from "./rows";
import { runners } from "./runners";
import { sandbox } from "./sandbox";
import { transfer } from "./transfer";
import { words } from "./words";
import { workers } from "./workers";
import { workspace } from "./workspace";
import { zod } from "./zod";

/** Each key of these is a literal in lib/ or server/. */
export const areas: Record<string, Catalog> = {
  board,
  checks,
  exchange,
  gates,
  goals,
  landing,
  leases,
  loops,
  next,
  requests,
  rows,
  runners,
  sandbox,
  people,
  places,
  transfer,
  workers,
  words,
  workspace,
};

export const catalog: Catalog = Object.assign({}, glue, zod, ...Object.values(areas));
