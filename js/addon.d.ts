// What the Rust addon exports, and what it expects. It trusts the types and ranges of its arguments.

import type { ConfineOptions, Options, Policy } from '../index.js';

export interface Addon {
  /**
   * Starts a run. `input` is copied before this returns. The last event is `'result'`, whose text is
   * the result as JSON. For a mistake that only Rust can see, it throws an `Error` whose `code` is
   * `'TypeError'` or `'RangeError'`.
   *
   * A `live` run also has the events `'stdout'` and `'stderr'`. After each, no other comes until
   * `resume` is called. `onEvent` must not throw.
   *
   * @param request A {@link Request} as JSON, with no lone surrogates.
   */
  start(
    request: string,
    input: Uint8Array | undefined,
    onEvent: (kind: 'stdout' | 'stderr' | 'result', text: string) => void,
  ): RunHandle;

  /** @param options {@link RedactOptions} as JSON. A bad pattern throws as it does from `start`. */
  /** `null` if there is nothing to mask. */
  redact(text: string, options?: string): string | null;

  /** As `redact`, for a stream. Each method returns the text that it has decided. */
  redactor(options?: string): { push(bytes: Uint8Array): Buffer; finish(): Buffer };

  summarize(text: string, intent?: string, maxOutput?: number): string;

  /** Has the supervisor at this path try confinement, and returns its findings as JSON. */
  confinementSupport(supervisor: string): string;
}

export interface RunHandle {
  /** Stops the tree: the run's, or once that has settled, the one that it released. */
  abort(): void;
  resume(): void;
  /** Whether the run, or anything that it released, is still going. */
  isAlive(): boolean;
  /** Calls back once `isAlive` is false, and keeps the host alive until then. */
  whenGone(callback: () => void): void;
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
  summary?: Options['summary'];
  plain?: boolean;
  logDir?: string;
  /** Send the output as it comes. */
  live?: true;
  redact?: RedactOptions;
  policy?: Policy;
  confine?: ConfineOptions;
  /** The signal had fired before the call. */
  aborted?: true;
}

export interface RedactOptions {
  secrets?: string[];
  patterns?: Pattern[];
  allow?: string[];
}

export interface Pattern {
  source: string;
  ignoreCase?: boolean;
}
