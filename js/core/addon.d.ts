// What the Rust addon exports. Structured values cross as JSON with no lone surrogates, in the shapes
// of wire.d.ts. The addon trusts their types and ranges. For a mistake that only Rust can see, it
// throws an `Error` whose `code` is `'TypeError'` or `'RangeError'`.

export interface Addon {
  /** Called once in each JavaScript environment. What the host starts ends with that environment. */
  attach(supervisor: string): Host;

  /** Keeps the event loop alive until it is released. */
  hold(neverCalled: () => void): { release(): void };

  /**
   * `null` if there is nothing to mask.
   * @param options `RedactOptions` as JSON.
   */
  redact(text: string, options?: string): string | null;

  /** As `redact`, for a stream. `push` and `finish` return the text that they have decided. */
  redactor(
    options?: string,
    encoding?: string,
    explains?: boolean,
    /** As JSON. With them, their secrets and those of the files around this directory are known. */
    variables?: string,
  ): {
    push(bytes: Uint8Array): Buffer;
    finish(): Buffer;
    /** The `Decision`s since the last call, as JSON. */
    takeDecisions(): string;
  };

  /** Whether the `encoding` option takes this label. */
  isEncoding(label: string): boolean;

  summarize(text: string, intent?: string, maxOutput?: number): string;

  /** Has the supervisor at this path try confinement, and returns a `Support` as JSON. */
  confinementSupport(supervisor: string): string;

  /** For a `question` event, whose job may have ended since. */
  answerQuestion(id: number, isAllowed: boolean): void;

  /** How many blocks of memory Rust holds. Only a build with the feature `count-allocations` has it. */
  liveAllocations(): number;
}

export interface Starter {
  /**
   * @param request A `Request` as JSON.
   * @param input Copied before this returns.
   */
  start(request: string, input: Uint8Array | undefined, onEvent: OnEvent): JobHandle;

  /** Calls back with a `refused` or a `failed` `Fact`, or `null`, as JSON. It keeps the host alive until then. */
  checkPolicy(request: string, onVerdict: (json: string) => void): void;
}

export interface Host extends Starter {
  /** @param request A `SessionRequest` as JSON. */
  openSession(request: string): SessionHandle;

  /** Closes every session. */
  closeSessions(): void;
}

export interface SessionHandle extends Starter {
  cwd(): string;
  /** Returns a `Notice` if it moved, or else `null`, as JSON. */
  leaveMissingDirectory(): string;
  /** Masks all that would be masked in a command's output. */
  redact(text: string): string;
  missingAccess(asked: string, directory: string): string;
  allow(granted: string, onDone: (failure: string | null) => void): void;
  /** Calls back when the temporary folders are gone too, and keeps the host alive until then. */
  endConfinement(onEnd: (nothing?: undefined) => void): void;
  /** Ends its parked supervisor, and removes its files. */
  close(): void;
}

/**
 * It must not throw, and does not keep the host alive.
 *
 * | `kind` | `number` | `json` |
 * |---|---|---|
 * | `output` | | The stream's name. Its text is the first of the two, and no more comes before `moreOutput` |
 * | `answer` | The question's id | A `Reading`, a `Peek`, or why a write failed |
 * | `question` | Its id | The host and the port that a confined command wants to reach |
 * | `shellDone` | | |
 * | `lastReading` | | A `Reading` |
 * | `ended` | 1 if `gone` is to follow | An `Outcome` |
 * | `mistake` | | An error's class and its message, in place of `ended` |
 * | `gone` | | |
 */
export type OnEvent = (
  kind: EventKind,
  number: number,
  json: string,
  stdout: string,
  stderr: string,
) => void;

export type EventKind =
  'output' | 'answer' | 'question' | 'shellDone' | 'lastReading' | 'ended' | 'mistake' | 'gone';

/** A question that is still open when the job ends is never answered. */
export interface JobHandle {
  /** Stops the tree: the job's, or after its result, what it released. */
  stop(): void;
  read(id: number): void;
  /** @param seen A `Seen` as JSON. */
  peek(id: number, seen: string): void;
  /** Answers with a line of the unread output that reports a failure, or with `null`. */
  findFailure(id: number): void;
  write(id: number, bytes: Uint8Array): void;
  signal(number: number): void;
  closeInput(): void;
  moreOutput(): void;
  /** Gives the session what the shell changed, if it has exited. Returns `Notice`s as JSON. */
  carryOver(): string;
}
