// What the Rust addon exports, and what it expects. It trusts the types and ranges of its arguments.

import type { Options, Policy } from '../index.js';

export interface Addon {
  /**
   * Starts a run. `input` is copied before this returns. The last event is `'result'`, whose text is
   * the result as JSON. For a mistake that only Rust can see, it throws an `Error` whose `code` is
   * `'TypeError'` or `'RangeError'`.
   *
   * @param request A {@link Request} as JSON, with no lone surrogates.
   */
  start(
    request: string,
    input: Uint8Array | undefined,
    onEvent: (kind: string, text: string) => void,
  ): { abort(): void };

  redact(text: string, options?: string): string;

  summarize(text: string, intent?: string, maxOutput?: number): string;
}

/** What the caller left out is left out here too: the defaults live in Rust. */
export interface Request {
  supervisor: string;
  command: string | string[];
  /** Sent whatever `inheritEnv` says, since its secrets are masked either way. */
  hostEnv: Record<string, string>;
  /** `null` removes a variable. */
  env?: Record<string, string | null>;
  inheritEnv?: Options['inheritEnv'];
  timeout?: number;
  cwd?: string;
  intent?: string;
  shell?: string;
  killGrace?: number;
  background?: Options['background'];
  maxOutput?: number;
  policy?: Policy;
  /** The signal had fired before the call. */
  aborted?: true;
}
