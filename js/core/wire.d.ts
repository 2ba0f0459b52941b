// Generated from crates/engine/src/spec by `npm run generate`. Do not edit.

export type Request = { command: Command,
/**
 * In a session, `redact` is the session's, and is not read from here.
 */
options: Partial<Options>, mode: Partial<Mode>,
/**
 * The host's variables at the call. Their secrets are masked whether or not the command inherits them.
 */
hostEnv: { [key in string]: string },
/**
 * The caller takes output as it comes.
 */
hasListener: boolean,
/**
 * The caller's signal had fired before the call.
 */
isAborted: boolean, };

export type Command = string | Array<string>;

export type Mode = { until: Until, stdin: Stdin, streams: StreamLayout, output: OutputUse, state: StateUse, };

export type Until = "outputClosed" | "shellExited" | "leftoversStopped" | "treeEmpty" | "leftoversEnded";

export type Stdin = "closed" | "open" | "inherited";

export type StreamLayout = "separate" | "merged";

export type OutputUse = "inResult" | "readable";

export type StateUse = "dropped" | "carried" | "init";

export type SessionRequest = {
/**
 * Without it, the host's.
 */
cwd: string | null, env: { [key in string]: string | null },
/**
 * `process.env` at the start.
 */
hostEnv: { [key in string]: string },
/**
 * One confinement for all its jobs. Without it, a job that is confined has its own.
 */
confine: Partial<ConfineOptions> | null,
/**
 * The `logDir` that its jobs have by default.
 */
logDir: string | null,
/**
 * The `shell` that they have by default.
 */
shell: string | null, redact: Partial<RedactOptions>,
/**
 * That of its jobs' policy. It limits what carries over, also from a job that was let past it.
 */
whitelist: Array<string>,
/**
 * For jobs with no `logDir`, a private folder for logs is made in this one.
 */
privateLogsIn: string | null,
/**
 * Closing also removes the logs that jobs wrote in their own `logDir`.
 */
removesAllLogs: boolean, };

export type Options = { timeout: Millis, killGrace: Millis, cwd: string | null, shell: string | null, env: { [key in string]: string | null }, inheritEnv: Inherit, tty: TerminalSize | null, intent: string | null, maxOutput: number,
/**
 * Only for output that a model reads.
 */
runOutput: RunOutput | null, summary: Style, plain: boolean, encoding: string | null, lineNumbers: boolean, logDir: string | null, redact: RedactOptions, policy: Policy | null, confine: ConfineOptions | null, limits: Limits, };

export type RunOutput = "usual" | number;

export type Millis = number;

export type Inherit = boolean | Selection;

export type Selection = "non-secret";

export type TerminalSize = { columns: number, rows: number, };

export type ConfineOptions = { preset: Preset | null,
/**
 * Without it, the working directory.
 */
allowWrite: Array<string> | null,
/**
 * What the preset would close, and is to stay readable.
 */
allowRead: Array<string>, denyRead: Array<string>, denyWrite: Array<string>,
/**
 * Without it, none, or the preset's.
 */
network: Reach | null, };

export type Preset = "project";

export type Reach = Network | { allow: Array<string>,
/**
 * Whether the caller has an `ask`.
 */
asks: boolean, publish: Array<number>, };

export type Access = { write: Array<string>, read: Array<string>, hosts: Array<string>, publish: Array<number>, };

export type Policy = { shell_whitelist: Array<string>, shell_blacklist: Array<string>, };

export type RefusalKind = "blacklist" | "whitelist";

export type Network = "none" | "loopback" | "all";

export type Support = { available: boolean, reason: string | null, loopback: boolean,
/**
 * Whether a command can be given a [`View`].
 */
views: boolean, limits: boolean, notEnforced: Array<string>, };

export type Decision = {
/**
 * Of the value, counted from 1.
 */
line: number,
/**
 * Empty if the rule needed none.
 */
key: string, rule: string, masked: boolean, };

export type Limit = "memory" | "processes";

export type Limits = {
/**
 * In bytes.
 */
memory: number | null, processes: number | null, };

export type Pattern = { source: string, ignoreCase?: boolean, };

export type RedactOptions = { secrets: Array<string>, patterns: Array<Pattern>, allow: Array<string>,
/**
 * Dotenv files. The engine reads them.
 */
files: Array<string> | null,
/**
 * Whether masks have names. The engine has the key for them.
 */
names: boolean, };

export type LastLines = { text: string, linesBefore: number, bytesBefore: number, };

export type Style = "auto" | "failures" | "ends";

export type Outcome = { ok: boolean, exitCode: number | null, timedOut: boolean, signal: string | null, error?: string, aborted?: true, refusedByPolicy?: true, leftovers?: Array<Leftover>, daemonsMaySurvive?: true, confinement?: ConfinementReport, denials?: Array<Denial>, limitExceeded?: Limit,
/**
 * Not a key of the result: each front end has its own place for them.
 */
notices: Array<Notice>, truncated?: Truncated, redactions?: Record<string, number>, };

export type Notice = { text: string, } & ({ "kind": "directoryGone", missing: string, instead: string, } | { "kind": "notCarried", why: Loss,
/**
 * The names concerned. It is empty when all was lost.
 */
what: string, } | { "kind": "outputHeld", pid: number, command: string, exitCode: number | null, } | { "kind": "timedOut", timeout: number, } | { "kind": "limitExceeded", limit: Limit, most: number, } | { "kind": "refused", list: RefusalKind, reason: string, } | { "kind": "failed", message: string,
/**
 * Set if the fault was the program's.
 */
program: ProgramFault | null, } | { "kind": "notUtf8" } | { "kind": "maskSource", mask: string, source: string, isWhole: boolean, } | { "kind": "maskIsPlaceholder", mask: string, });

export type Fact = { "kind": "directoryGone", missing: string, instead: string, } | { "kind": "notCarried", why: Loss,
/**
 * The names concerned. It is empty when all was lost.
 */
what: string, } | { "kind": "outputHeld", pid: number, command: string, exitCode: number | null, } | { "kind": "timedOut", timeout: number, } | { "kind": "limitExceeded", limit: Limit, most: number, } | { "kind": "refused", list: RefusalKind, reason: string, } | { "kind": "failed", message: string,
/**
 * Set if the fault was the program's.
 */
program: ProgramFault | null, } | { "kind": "notUtf8" } | { "kind": "maskSource", mask: string, source: string, isWhole: boolean, } | { "kind": "maskIsPlaceholder", mask: string, };

export type Loss = "stopped" | "unreported" | "tooLarge" | "runsAtStart" | "whitelist" | "setting" | "options" | "functions" | "sourceFile";

export type ProgramFault = "notFound" | "cannotRun";

export type Truncated = { stdout?: Truncation, stderr?: Truncation, };

export type Truncation = {
/**
 * What the command wrote, before redaction and cleaning.
 */
totalBytes: number, omittedBytes: number, logFile?: string, logError?: string, };

export type Leftover = { pid: number, command: string, killed: boolean, };

export type ConfinementReport = { writable: Array<string>, network: Network, allowedHosts?: Array<string>, published?: Array<number>, notEnforced: Array<string>, };

export type Denial = { "kind": "network", host: string, port: number, } | { "kind": "read", path: string, } | { "kind": "write", path: string, };

export type Reading = { running: boolean, exitCode: number | null, waitingForInput?: true, denials?: Array<Denial>,
/**
 * For a model. They are about this text, or have come up since the last reading.
 */
notices?: Array<Notice>,
/**
 * The end of stdout, if that was summarized under `runOutput`.
 */
lastLines?: LastLines, truncated?: Truncated, redactions?: Record<string, number>, };

export type Peek = {
/**
 * What follows it on stdout and on stderr, and may still change.
 */
provisional: [string, string],
/**
 * To be handed in for the next one.
 */
seen: Seen, };

export type Seen = {
/**
 * Changes whenever there may be new text.
 */
version: number,
/**
 * Positions in the decided text of stdout and of stderr.
 */
decided: [number, number], waitingForInput: boolean, };
