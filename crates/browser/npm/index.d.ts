import type { Check } from "./types/check.js";
import type { Odds } from "./types/odds.js";
import type { Refusal } from "./types/refusal.js";
import type { Request } from "./types/request.js";
import type { Roll } from "./types/roll.js";
import type { Table } from "./types/table.js";

export type { Comparison } from "./types/comparison.js";
export type { Rule } from "./types/rule.js";
export type { Search } from "./types/search.js";
export type { Tables } from "./types/tables.js";
export type { Check, Odds, Refusal, Request, Roll, Table };

/** A command as it would be typed, a word at a time, or as a typed request. It is run as the game master. */
export type Command = (
  { line: string } | { words: string[] } | { request: { do: string; [field: string]: unknown } }
) & {
  faces?: number[];
  tap?: string;
};

/** Resolves a rule's check. */
export function answer(request: Request & { op: "check" }): Check | Refusal;
/** Rolls dice notation. */
export function answer(request: Request & { op: "roll" }): Roll | Refusal;
/** Gives exact odds, or a table of them where an input has a range. */
export function answer(request: Request & { op: "odds" }): Odds | Table | Refusal;
/** Runs any command. A campaign is kept in memory. */
export function answer(request: Command): Record<string, unknown> | Refusal;
/** Takes a line of JSON, and gives one. */
export function answer(line: string): string;
