// @ts-ignore Without @types/node the stream is `any`, and all else keeps its types.
import type { Transform } from 'node:stream';

/**
 * Runs a command. Its timeout stops every process that it started, secrets in its output are masked,
 * and long output is summarized.
 *
 * A command that fails, times out or cannot start resolves with `ok: false`. The promise rejects
 * only for a mistake in the arguments, with a `TypeError` or a `RangeError`, or with what
 * `onOutput` threw.
 *
 * @param command A line for the shell, or a program and its arguments to run with no shell.
 *
 * @example
 * const { ok, stdout, stderr } = await sandboxExec('npm test', { timeout: 60_000 });
 * await sandboxExec(['git', 'commit', '-m', message]);
 */
export function sandboxExec(
  command: string | readonly string[],
  options?: Options,
): Promise<Result>;

/**
 * Starts a command and returns at once, for a server, a long build or a program that asks questions.
 * Its output is treated as in {@link sandboxExec}, but it has no timeout unless it is given one.
 *
 * A mistake in the arguments throws. A command that cannot start gives a job that ends with `error`.
 *
 * @example
 * const server = sandboxSpawn('npm run dev');
 * const { stdout } = await server.read({ wait: 30_000, until: /localhost:\d+/ });
 * await server.stop();
 */
export function sandboxSpawn(command: string | readonly string[], options?: JobOptions): Job;

/**
 * Calls that share a directory, variables and functions, as the commands in one terminal do.
 *
 * @param options Each call's defaults. `policy`, `confine` and `redact` can be given only here.
 *
 * @example
 * const session = createSession({ shell: 'bash' });
 * await session.exec('cd api && source .venv/bin/activate');
 * await session.exec('pytest');
 * await session.close();
 */
export function createSession(options?: SessionOptions): Session;

export interface SessionOptions extends Options {
  /**
   * Shell text that runs before the first call, and whose state carries over. No policy judges it. If
   * it fails, each call gives an `error` that says why.
   *
   * @example 'source .venv/bin/activate'
   */
  init?: string;
}

/**
 * {@link sandboxExec} for code written against aioson's own sandbox: fewer options, read leniently.
 * An empty command resolves with an `error`.
 */
export function executeInSandbox(command: string, options?: AiosonOptions | null): Promise<Result>;

/**
 * Masks the credentials in a text. `null` and `undefined` come back as they came.
 *
 * @example
 * redactCredentials('password=hunter2'); // 'password=[REDACTED]'
 */
export function redactCredentials(text: string, options?: RedactOptions): string;
export function redactCredentials<Nothing extends null | undefined>(
  text: string | Nothing,
  options?: RedactOptions,
): string | Nothing;

/**
 * A stream that masks credentials, with the same result however its input is chunked. It holds back
 * text that could still become a secret, such as an unfinished line, until more comes or it ends.
 *
 * @example
 * await pipeline(child.stdout, createRedactor({ secrets: [apiKey] }), createWriteStream('run.log'));
 */
export function createRedactor(options?: RedactOptions): Transform;

/**
 * Cuts a long text down to its start and its end, around a marker that counts the omitted bytes.
 * It does not redact. `null` and `undefined` come back as they came.
 *
 * @param intent The label in the marker. Without one the marker has no parentheses.
 * @param maxOutput The most UTF-8 bytes to return, marker included. The default is 5120.
 */
export function summarizeOutput(text: string, intent?: string, maxOutput?: number): string;
export function summarizeOutput<Nothing extends null | undefined>(
  text: string | Nothing,
  intent?: string,
  maxOutput?: number,
): string | Nothing;

/**
 * Whether `policy` would let `command` run. Nothing runs. It rejects for a mistake in the arguments,
 * and if the addon cannot be loaded.
 */
export function checkPolicy(
  command: string | readonly string[],
  policy: Policy,
  options?: Pick<Options, 'shell'>,
): Promise<PolicyVerdict>;

/**
 * Whether the `confine` option works on this machine. It never throws. Each call starts a small
 * process and waits for it, so keep the answer.
 */
export function confinementSupport(): ConfinementSupport;

/**
 * Whether the native addon loads and its supervisor starts on this system. It never throws. Each call
 * starts a small process and waits for it, so keep the answer.
 */
export function isAvailable(): boolean;

/** An option set to `undefined` takes its default. An unknown option is a `TypeError`. */
export interface Options {
  /**
   * Milliseconds until the command and everything it started are stopped; `Infinity` for never.
   * @default 30000
   */
  timeout?: number | undefined;

  /**
   * The working directory.
   * @default process.cwd()
   */
  cwd?: string | undefined;

  /** The label in `[... 12450 bytes omitted (label) ...]`. The default is the start of the command. */
  intent?: string | undefined;

  /** Variables to add to the inherited ones, or to replace. `undefined` removes one. */
  env?: Readonly<Record<string, string | undefined>> | undefined;

  /**
   * Whether the command inherits `process.env`, as it is at the time of the call. With
   * `'non-secret'` it inherits all but the variables that hold secrets.
   * @default true
   */
  inheritEnv?: boolean | 'non-secret' | undefined;

  /**
   * The shell for a string command, such as `'bash'`. `true` is `/bin/sh`, or `cmd.exe` on Windows.
   * @default true
   */
  shell?: true | string | undefined;

  /** What the command reads on stdin. Without it, stdin is empty. */
  input?: string | ArrayBufferView | undefined;

  /**
   * Gives the command a terminal, on Linux and macOS: 120 columns by 40 rows unless you say otherwise.
   * All of its output is then `stdout`, as the text that a person would see.
   * @default false
   */
  tty?: boolean | { columns?: number | undefined; rows?: number | undefined } | undefined;

  /** Stops the command as a timeout does. If it has fired already, nothing runs. */
  signal?: AbortSignal | undefined;

  /**
   * Milliseconds from SIGTERM to SIGKILL when the command is stopped. Windows stops it at once.
   * @default 500
   */
  killGrace?: number | undefined;

  /**
   * What becomes of processes that are still running when the shell exits.
   * - `'wait'`: the call ends when the output closes. Daemons that redirected theirs keep running.
   * - `'release'`: the call ends promptly. They keep running until this process ends.
   * - `'kill'`: the call ends promptly, and they are stopped first.
   * @default 'wait'
   */
  background?: 'wait' | 'release' | 'kill' | undefined;

  /**
   * The most UTF-8 bytes returned for stdout, and the same for stderr. Longer output is summarized.
   * @default 5120
   */
  maxOutput?: number | undefined;

  /**
   * What is kept of output that is longer than `maxOutput`.
   * - `'ends'`: its start and its end.
   * - `'failures'`: also the passages between them that report failures.
   * - `'auto'`: `'failures'` if the result is not `ok` or the output holds a failing verdict, as
   *   behind `| tee`, and otherwise `'ends'`.
   * @default 'auto'
   */
  summary?: 'auto' | 'failures' | 'ends' | undefined;

  /**
   * Takes colours, progress bars' redraws and control characters out of short and live output too.
   * @default false
   */
  plain?: boolean | undefined;

  /**
   * A summary says which lines it left out, numbered as in the full log:
   * `[... lines 76-310, 12450 bytes omitted ...]`.
   * @default false
   */
  lineNumbers?: boolean | undefined;

  /**
   * The encoding of output lines that are not UTF-8, such as `'windows-1252'` or `'cp850'`. On Windows
   * the default is the system's OEM code page.
   */
  encoding?: string | undefined;

  /** A folder for the whole redacted text of each summarized stream. `truncated` names the files. */
  logDir?: string | undefined;

  /**
   * Gets the redacted output as it is written, all of it before the call settles. A promise that it
   * returns is awaited, which slows the command but not the timeout. If it throws or rejects, the
   * command is stopped and the call rejects with that error.
   */
  onOutput?: ((text: string, stream: 'stdout' | 'stderr') => unknown) | undefined;

  /** More secrets to mask, or values never to mask. Redaction cannot be turned off. */
  redact?: RedactOptions | undefined;

  /** Which commands may run. It must have at least one of its two lists. */
  policy?: Policy | undefined;

  /**
   * Limits where the command can write and what it can connect to, on Linux. `true` allows writing
   * in the working directory and no network. Where that cannot be enforced, nothing runs.
   * `'project'` is short for `{ preset: 'project' }`.
   * @default false
   */
  confine?: boolean | 'project' | ConfineOptions | undefined;

  /** The most that the command and all it starts may use together, on Linux and Windows. */
  limits?: Limits | undefined;
}

export interface JobOptions extends Omit<Options, 'background'> {
  /**
   * Milliseconds until the job and everything it started are stopped.
   * @default Infinity
   */
  timeout?: Options['timeout'];

  /** All that the command reads on stdin. Without it, stdin stays open for {@link Job.write}. */
  input?: Options['input'];
}

/**
 * A command that runs until its last process has gone. It keeps your process alive only while a call
 * on it is pending, and is stopped when your process ends.
 */
export interface Job {
  readonly running: boolean;

  /** What is new since the last read. Unread output never blocks the command. */
  read(options?: ReadOptions): Promise<Reading>;

  /** Resolves when stdin has taken the data. Rejects if the job has ended or its input is closed. */
  write(data: string | Uint8Array): Promise<void>;

  /** Ends stdin, after the writes so far. */
  closeInput(): void;

  /** The result of the whole run, whatever was read. It rejects only with what `onOutput` threw. */
  wait(): Promise<Result>;

  /** Stops every process. Resolves with the result, which has `aborted` unless the job had ended. */
  stop(): Promise<Result>;
}

export interface ReadOptions {
  /**
   * The most milliseconds to wait. The wait ends sooner if the job does, if `until` matches or, with
   * no `until`, if the job waits for input.
   * @default 0
   */
  wait?: number | undefined;

  /** What to wait for in the new redacted text of either stream, with or without its colours. */
  until?: string | RegExp | undefined;
}

export interface Reading {
  /** Redacted, and summarized to `maxOutput`. It can end in an unfinished line, such as a prompt. */
  stdout: string;
  stderr: string;

  running: boolean;

  /** The shell's exit code, or `null` until it exits by itself. Other processes may outlast it. */
  exitCode: number | null;

  /** Under `tty` on Linux: a process is waiting for input. */
  waitingForInput?: true;

  truncated?: NonNullable<Result['truncated']>;
  redactions?: NonNullable<Result['redactions']>;

  /** What `confine` has blocked since the last read. */
  denials?: Denial[];
}

export type SessionCallOptions = Omit<Options, 'policy' | 'confine' | 'redact'>;

/** Its methods can be destructured. */
export interface Session {
  /** Where the next call starts. */
  readonly cwd: string;

  /**
   * As {@link sandboxExec}. The shell's directory, variables and, under bash and zsh, functions
   * carry over to later calls. The options `cwd` and `env` are for this call alone.
   */
  exec(command: string | readonly string[], options?: SessionCallOptions): Promise<Result>;

  /** As {@link sandboxSpawn}. It starts from the session's state, and changes none of it. */
  spawn(command: string | readonly string[], options?: Omit<SessionCallOptions, 'background'>): Job;

  /**
   * Widens the session's confinement for later calls. Its state and its running jobs stay. Rejects, and
   * grants nothing, for what is in `denyRead` or `denyWrite`, a missing path or a port that is taken.
   */
  allow(access: Access): Promise<void>;

  /** Stops all that the session started, daemons too. Later calls give an `error`. */
  close(): Promise<void>;
}

/** More for a confined session. Relative paths start from its present directory. */
export interface Access {
  /** Files and folders to change. A missing one that ends in `/` is made as a folder. */
  write?: readonly string[] | undefined;

  /** What the preset closes, or what is in the host's `/tmp`. */
  read?: readonly string[] | undefined;

  /** As in {@link AllowedHosts.allow}. */
  hosts?: readonly string[] | undefined;

  /** As in {@link AllowedHosts.publish}. */
  publish?: readonly number[] | undefined;
}

/** Relative paths start from `cwd`, and those that start with `~/` from the command's home. */
export interface ConfineOptions {
  /**
   * Ready-made lists, to which the other keys add. The repository except git's settings and hooks,
   * toolchains' caches and a `/tmp` of its own are writable. Credential stores cannot be read.
   */
  preset?: 'project' | undefined;

  /**
   * The files and folders that the command may change, besides a private `TMPDIR`. They must exist.
   * @default ['.']
   */
  allowWrite?: readonly string[] | undefined;

  /** What the preset would close, and is to stay readable, such as `~/.npmrc`. */
  allowRead?: readonly string[] | undefined;

  /** Files and folders that can be neither read nor changed, also inside an allowed folder. */
  denyRead?: readonly string[] | undefined;

  /** Files and folders that cannot be changed, also inside an allowed folder. */
  denyWrite?: readonly string[] | undefined;

  /**
   * - `'none'`: no network.
   * - `'loopback'`: a `localhost` of its own, where it reaches only the servers that it starts.
   * - `'all'`: the host's network.
   * - An object: `'loopback'`, and a proxy to these hosts.
   * @default 'none', or with a preset 'loopback'
   */
  network?: Network | AllowedHosts | undefined;
}

export interface AllowedHosts {
  /**
   * Such as `example.com`, `*.example.com` for its subdomains, or `example.com:443` for one port.
   * A port of loopback, such as `localhost:5432`, is forwarded as plain TCP.
   */
  allow?: readonly string[] | undefined;

  /**
   * Decides on a host that is not listed, while the connection waits. Only `true` allows. The answer
   * holds for all ports of that host, until the command or its session ends.
   */
  ask?: ((host: string, port: number) => boolean | PromiseLike<boolean>) | undefined;

  /** These ports of the command's loopback are served on the host's 127.0.0.1. */
  publish?: readonly number[] | undefined;
}

/** Exceeding one stops all the processes of the call. In a session, each call is counted alone. */
export interface Limits {
  /** In bytes. */
  memory?: number | undefined;

  /** The shell counts, and threads do not. */
  processes?: number | undefined;
}

/** What `confine` blocked. What the proxy refused is exact, and the rest is inferred from errors. */
export type Denial =
  { kind: 'network'; host: string; port: number } | { kind: 'read' | 'write'; path: string };

export type Network = 'none' | 'loopback' | 'all';

export interface ConfinementSupport {
  available: boolean;

  /** Why it is not available. */
  reason?: string;

  /** Whether `network: 'loopback'` works too. */
  loopback: boolean;

  /** Whether `network: { allow, ask }` works. This and the next two are there if it is available. */
  allowedHosts?: boolean;

  /** Whether paths can be denied inside a writable folder, and `'project'` has a `/tmp` of its own. */
  deniedPaths?: boolean;

  /** Whether `limits` works. */
  limits?: boolean;

  /** What this kernel is too old to prevent, as sentences for people. */
  notEnforced: string[];
}

export interface RedactOptions {
  /** Up to 10,000 values of 4 characters or more, masked wherever they appear, encoded or not. */
  secrets?: readonly string[] | undefined;

  /**
   * Up to 256 patterns in the syntax of Rust's `regex` crate, which has no look-around and no
   * backreferences. Each matches within a line. The group named `secret` is masked, or else the
   * whole match. The flag `i` is honoured, `g`, `m` and `u` are ignored, and others are refused.
   */
  patterns?: readonly (string | RegExp)[] | undefined;

  /** Exact values that are never masked. */
  allow?: readonly string[] | undefined;

  /**
   * Up to 64 dotenv files, whose secrets are masked wherever they appear. They take the place of those
   * that a run finds by itself, such as `.env`, and `[]` reads no file of any kind. `redactCredentials`
   * and `createRedactor` have no default. What is absent or not a regular file is skipped.
   */
  files?: readonly string[] | undefined;

  /**
   * Gives each mask a name, as in `[REDACTED:k7f2qa]`: the same for the same value. In a session, a
   * mask that was shown then stands for its value in a command. The tools always do this.
   * @default false
   */
  names?: boolean | undefined;
}

/**
 * A line is taken apart into its commands, those in substitutions included. A pattern matches a whole
 * command, and `*` is its only wildcard. An array is one command, joined by spaces. Case is ignored,
 * except in a whitelist's options. A whitelist allows writing to a file only by a pattern with `>`.
 * Other keys are ignored.
 */
export interface Policy {
  /** Every command in the line must match one of these. An empty list allows all. */
  shell_whitelist?: readonly string[] | undefined;

  /** Refuses a line if it or a command in it matches, whatever the whitelist says. */
  shell_blacklist?: readonly string[] | undefined;
}

export interface PolicyVerdict {
  allowed: boolean;

  /** Why not, redacted. Absent if the command is allowed. */
  reason?: string;
}

/** As in {@link Options}, but a falsy value means the default and a numeric string is a number. */
export interface AiosonOptions {
  cwd?: string | null | undefined;
  timeout?: number | string | null | undefined;
  maxOutput?: number | string | null | undefined;

  /** Converted to a string. */
  intent?: unknown;

  /** The values are made strings, but `undefined` removes a variable. */
  env?: Readonly<Record<string, unknown>> | null | undefined;

  /** `false` splits the command on whitespace and runs it with no shell. */
  shell?: boolean | string | null | undefined;

  /** One with no lists allows every command. */
  policy?: Policy | null | undefined;
}

/** The first six keys are always there. The others appear only when they apply. */
export interface Result {
  /** The exit code was 0, with no timeout, abort or error. */
  ok: boolean;

  /** Redacted, and summarized if it was longer than `maxOutput`. */
  stdout: string;

  /** As `stdout`. Notices, such as `Command timed out after 500ms`, follow the command's text. */
  stderr: string;

  /** `null` if the command timed out, was ended by a signal or did not run. */
  exitCode: number | null;

  timedOut: boolean;

  /** The signal that ended the shell, such as `'SIGKILL'`. */
  signal: string | null;

  /** Why the command could not be started or supervised. It is repeated in `stderr`. */
  error?: string;

  /** The `signal` option fired. */
  aborted?: true;

  /** The `policy` refused the command, so nothing ran. `stderr` says why. */
  refusedByPolicy?: true;

  /** The streams that were summarized. */
  truncated?: { stdout?: Truncation; stderr?: Truncation };

  /** How many masks each rule made, to tell a mask from literal text. The rule ids may change. */
  redactions?: Record<string, number>;

  /** The processes that were alive after the shell had exited. */
  leftovers?: Leftover[];

  /** The command was stopped on a Linux that cannot track daemons, such as AWS Lambda. */
  daemonsMaySurvive?: true;

  /** How the command was confined, if it ran under `confine`. */
  confinement?: Confinement;

  /** What the command tried, and its confinement stopped. */
  denials?: Denial[];

  /** Which of its `limits` the command exceeded, and was stopped for. */
  limitExceeded?: 'memory' | 'processes';
}

export interface Confinement {
  /** The paths of `allowWrite` and of the preset, absolute and with symbolic links resolved. */
  writable: string[];

  network: Network;

  /** The entries of `network.allow`, if `network` was an object. */
  allowedHosts?: string[];

  /** The published ports, if there are any. */
  published?: number[];

  /** As in {@link ConfinementSupport}, and the denied paths and parts of the preset that do not apply. */
  notEnforced: string[];
}

export interface Truncation {
  /** How many bytes the command wrote to the stream. */
  totalBytes: number;

  /** How many bytes of the redacted, cleaned text the summary leaves out. */
  omittedBytes: number;

  /** The absolute path of the file in `logDir` that holds that text. */
  logFile?: string;

  /** Why there is no `logFile`, or that it holds only the start of the text. */
  logError?: string;
}

export interface Leftover {
  pid: number;

  /** Its command line, redacted. On Windows and macOS, only the program's path. */
  command: string;

  /** Whether the call stopped it. */
  killed: boolean;
}
