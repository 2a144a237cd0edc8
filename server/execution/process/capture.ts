import { execFile } from "node:child_process";

const OUTPUT_BYTES = 100_000_000;

export interface Captured {
  /** Null when it was killed or never started; `stderr` then says why. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

interface CaptureOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
  timeout?: number;
  signal?: AbortSignal;
}

/** Runs a short tool to its end. A card needs dozens, and each costs the server half of what it would through execa. */
export function capture(file: string, args: string[], { input, env, ...options }: CaptureOptions): Promise<Captured> {
  return new Promise((resolve) => {
    const settings = { ...options, env: env as NodeJS.ProcessEnv | undefined, maxBuffer: OUTPUT_BYTES };
    const child = execFile(file, args, settings, (error, stdout, stderr) => {
      const exitCode = !error ? 0 : typeof error.code === "number" ? error.code : null;
      const why = error?.signal ? `${file} was ended by ${error.signal}.` : error?.message;
      resolve({
        exitCode,
        stdout: stdout.replace(/\r?\n$/, ""),
        stderr: (exitCode === null && why) || stderr.trimEnd(),
      });
    });
    // A tool that does not read its input is no error.
    child.stdin?.on("error", () => {}).end(input);
  });
}
