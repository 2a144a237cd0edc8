import type { Edit, Syntax } from "./syntax";

type Test = (node: Syntax) => boolean;

/** The variable that names the folder in which marked code records that it ran. */
export const MARKS_FOLDER = "LOOPBOARD_MARKS";

export interface Import {
  /** What the file calls it. */
  name: string;
  from: string;
}

/** All that the oracle knows of a language's syntax. */
export interface Language {
  /** The grammar for each file extension. */
  grammars: Record<string, string>;
  /** Holds the text line for line as it is, and does nothing. Without it, a comment as in C does. */
  inertText?(text: string): string;
  /** A statement that does nothing. */
  nothing: string;

  /** Holds statements or members. */
  isBlock: Test;
  /** Of the blocks, one whose statements run in turn. */
  runsInTurn: Test;
  /** Its `body` runs when it is called. */
  isFunction: Test;
  isLiteral: Test;
  /** Beyond the grammar's comments: true for what only documents, and false for a comment that tools obey. */
  isProse?(node: Syntax): boolean | undefined;
  /** Types, imports and lists of exports, which no test can be said to run. */
  isInert: Test;
  /** Empty unless the statement is an import. */
  imports(statement: Syntax): Import[];
  /** The names that a statement defines. */
  defines(statement: Syntax): string[];
  /** The names that a statement of a file or class offers to other code. */
  publishes(statement: Syntax): string[];

  /** Code that makes the folder `id` in `MARKS_FOLDER`, or null where none can stand. It fits on one line. */
  mark(id: number, at: Syntax): string | null;
  /** What else a file with these marks needs. */
  supportMarks?(root: Syntax, ids: number[]): Edit[];
  /** A statement that fails whatever runs it. */
  throws: string;
  /** Statements end with their line, so one cannot always share a line with the next. */
  indented?: true;

  tests: {
    /** Gathers tests, and changes nothing about them. */
    isGroup: Test;
    /** Says nothing of what a test expects, such as a count of assertions. */
    isAside?: Test;
    /** Switches a test off, or only expects it to fail. */
    skips: Test;
    /** Switches every other test off. */
    focuses?: Test;
    /** A name without its mark of being skipped or focused. */
    switchedOn?(node: Syntax): string | undefined;
    /** A list of cases, which may grow. */
    isTable: Test;
    /** Ends a function or a round of a loop early, with no failure. */
    leaves: Test;
    /** Matches the name of a test runner or of a library of assertions. */
    library: RegExp;
    /** The tests that live in a source file, and how to give it another version's. */
    inline?: { in(root: Syntax): Syntax[]; swap(root: Syntax, donor: Syntax): Edit[] };
    /** A file that the runner loads unasked, and which of its statements act on every test. */
    preloaded?: { name: string; acts: Test };
    /** Functions that run before every test of a package, whichever of its files defines them. */
    hooks?: string[];
  };

  /** Replaces an assertion, or detects the test runner. */
  steers?: Test;
  /** Where source runs inside the process that checks it, and so could end it with success. */
  exits?: { failingInstead(node: Syntax): Edit | null; atOnce(text: string): string };
}

export interface Source {
  path: string;
  text: string;
  language: Language;
  root: Syntax;
}

/** Null for a file that no parser reads. */
export type Parse = (path: string, text: string | undefined) => Promise<Source | null>;
