import type { Catalog } from "../template";
import { board } from "./board";

export const areas: Record<string, Catalog> = { board };
