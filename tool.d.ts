import type { Access, Options, Result, SessionOptions } from './index.js';

/**
 * A shell for an agent, as two tools on one session. `shell` runs a command, and the directory,
 * variables and functions carry over. A command still running when its call returns is a job, which
 * `shell_job` reads, types into and stops. A bad option throws a `TypeError` or a `RangeError`.
 *
 * @example
 * const { tools, close } = createAgentShell({ cwd: 'app' });
 * await generateText({ model, prompt, tools });
 * await close();
 */
export function createAgentShell(options?: AgentShellOptions): AgentShell;

/**
 * A single shell tool, with no state between its calls. The model chooses the command, its timeout
 * and a label; all else is fixed here. A bad option throws a `TypeError` or a `RangeError` at once.
 *
 * @example
 * const shell = createShellTool({ cwd: 'app', maxTimeout: 120_000 });
 * await generateText({ model, prompt, tools: { shell } });
 * await shell.close();
 */
export function createShellTool(options?: ShellToolOptions): Tool<ShellInput, ShellJsonSchema>;

/**
 * The tool for the `tools` of an `Agent` from `@openai/agents`, in strict mode. A `needsApproval` on
 * it means what it does on that package's own tools.
 */
export function toOpenAIAgentsTool<Schema extends JsonSchema = ShellJsonSchema>(
  tool: Adaptable<unknown, Schema> & { needsApproval?: boolean | NeedsApproval | undefined },
): OpenAIAgentsTool<Schema>;

/** The tool for the `tools` of the tool runner in `@anthropic-ai/sdk`. */
export function toAnthropicTool<Given extends Adaptable<unknown> = ShellTool>(
  tool: Given,
): AnthropicTool<InputOf<Given>, Given['jsonSchema']>;

/**
 * Registers the tool on an `McpServer` from `@modelcontextprotocol/server`, or from
 * `@modelcontextprotocol/sdk` 1, and returns what `registerTool` does. A client that asks for progress
 * gets it while a command runs. The tools of `createAgentShell` return before a client gives up.
 */
export function registerMcpTool<Registered>(
  server: McpServerLike<Registered>,
  tool: Adaptable<unknown>,
): Registered;

/**
 * Anthropic's own bash tool, for its tool runner. A call waits until its command ends or times out,
 * and `restart` replaces the session.
 */
export function toAnthropicBash(agentShell: AgentShell): AnthropicBash;

/** The `shell` for `shellTool` in `@openai/agents`. Each command is waited for until it ends or times out. */
export function toOpenAIShell(agentShell: AgentShell): OpenAIShell;

export interface AgentShellOptions extends Omit<SessionOptions, 'background' | 'input'> {
  /**
   * Asked about a command that the policy's whitelist would refuse, and about any `input` under a
   * policy. Only `true` allows. What the blacklist refuses is never asked about.
   */
  approve?: ((request: ApprovalRequest) => boolean | PromiseLike<boolean>) | undefined;

  /**
   * Asked when the model wants more than `confine` allows. Only `true` grants it, for all later commands.
   * Without this, `registerMcpTool` asks the client's user.
   */
  approveAccess?: ((request: AccessRequest) => boolean | PromiseLike<boolean>) | undefined;

  /** Called once for every command, when it has ended or been refused. It is not waited for. */
  onResult?: ((record: CommandRecord) => unknown) | undefined;

  /**
   * Milliseconds after which a command that was not sent with `background` is stopped, unless its
   * shell has exited; `Infinity` for never. The default is ten minutes, or `timeout` if that is longer.
   */
  maxTimeout?: number | undefined;

  /** Stops such a command sooner than `maxTimeout`. The model can ask for longer. */
  timeout?: Options['timeout'];

  /**
   * The most UTF-8 bytes of output in one reply. Longer output is summarized.
   * @default 30000
   */
  maxOutput?: Options['maxOutput'];

  /**
   * The same for the output of a build, an installation, a test run or a server. By default a run that
   * fails gets 10,000 bytes and one that succeeds less. Giving only `maxOutput` sets both.
   */
  runOutput?: number | undefined;

  /** The size of the terminal, for the commands that the model sends with `tty`. */
  tty?: Options['tty'];

  /** @default true */
  lineNumbers?: Options['lineNumbers'];

  shell?: ShellToolOptions['shell'];
  plain?: ShellToolOptions['plain'];
  env?: ShellToolOptions['env'];
  logDir?: ShellToolOptions['logDir'];
}

export interface ApprovalRequest {
  /** As the model sent it, not redacted. With `input`, it is the command of the job. */
  command: string;
  cwd: string;
  reason: string;

  /** What the model wants to type into the job. */
  input?: string;
}

export interface AccessRequest {
  /** As the model sent it, not redacted. */
  command: string;
  cwd: string;

  /** Only what is not allowed yet. Paths are absolute, with their links resolved. */
  access: Access;
}

export interface CommandRecord {
  /** Counts the commands from 1. A job has the id of its command. */
  id: number;

  /** Redacted. */
  command: string;

  /** Where it started. */
  cwd: string;
  durationMs: number;

  /** Of the whole run. Its `stdout` holds both streams. */
  result: Result;
}

export interface AgentShell {
  tools: { shell: Tool<CommandInput>; shell_job: Tool<JobInput> };

  /** Stops all that was started, daemons too, and removes the logs. Each tool's `close` does the same. */
  close: () => Promise<void>;
}

/** What the model may send to `shell`. `null` is taken as absent. */
export interface CommandInput {
  command: string;
  wait?: number | null | undefined;
  until?: string | null | undefined;
  background?: boolean | null | undefined;
  tty?: boolean | null | undefined;

  /** The directory for this command alone. A policy judges it as a `cd`. */
  cwd?: string | null | undefined;

  /** Milliseconds until the command is stopped, up to `maxTimeout`. */
  timeout?: number | null | undefined;

  /** Only under `confine`: what the command needs beyond it. See `approveAccess`. */
  access?: { [Kind in keyof Access]: Access[Kind] | null } | null | undefined;

  /** The command's `intent`. */
  description?: string | null | undefined;
}

/** What the model may send to `shell_job`. `null` is taken as absent. */
export interface JobInput {
  id?: number | null | undefined;
  wait?: number | null | undefined;
  until?: string | null | undefined;
  input?: string | null | undefined;
  tail?: number | null | undefined;
  stop?: boolean | null | undefined;
}

export interface ShellToolOptions extends SessionOptions {
  /**
   * The name by which the model calls it.
   * @default 'shell'
   */
  name?: string | undefined;

  /** Replaces the text that tells the model how the tool works. */
  description?: string | undefined;

  /**
   * The longest timeout in milliseconds; `Infinity` for any. A longer one is cut to this. The
   * default is ten minutes, or `timeout` if that is longer.
   */
  maxTimeout?: number | undefined;

  /**
   * Milliseconds for a command that the model gives no timeout; `Infinity` for never.
   * @default 30000
   */
  timeout?: Options['timeout'];

  /** As for `createAgentShell`. By default it is never more than `maxOutput`. */
  runOutput?: number | undefined;

  /**
   * As for `sandboxExec`. What `'release'` leaves running is stopped by `close()`.
   * @default 'release'
   */
  background?: Options['background'];

  /**
   * As for `sandboxExec`.
   * @default true
   */
  plain?: Options['plain'];

  /** The default is bash where it is installed, and otherwise that of `sandboxExec`. */
  shell?: Options['shell'];

  /** Overrides the tool's own variables, which turn off pagers, editors and credential prompts. */
  env?: Options['env'];

  /** A folder for full logs, in place of a private temporary one. It is never removed. */
  logDir?: Options['logDir'];
}

/** Its methods can be destructured. */
export interface Tool<Input, Schema extends JsonSchema = JsonSchema> {
  name: string;
  description: string;

  /** The input as JSON Schema. */
  jsonSchema: Schema;

  /** The input as a Standard Schema that can also give its JSON Schema. */
  inputSchema: InputSchema<Input, Schema>;

  /**
   * Resolves with text for the model, also when the input is bad or the tool is closed. Only
   * `createShellTool`'s can reject, with what `onOutput` threw.
   */
  execute: (input: unknown, context?: ShellContext) => Promise<string>;

  /**
   * Stops the calls in flight and what earlier calls left running, then removes the logs. Calling
   * it again does nothing more.
   */
  close: () => Promise<void>;

  /** The name again. Mastra's types demand a string here, and those of the Vercel AI SDK 7 forbid one. */
  // biome-ignore lint/suspicious/noExplicitAny: no other type suits both
  id: any;
}

export interface ShellTool extends Adaptable<ShellInput, ShellJsonSchema> {}

/** What an adapter needs of a tool. */
export type Adaptable<Input, Schema extends JsonSchema = JsonSchema> = Omit<
  Tool<Input, Schema>,
  'id'
>;

type InputOf<Given extends Adaptable<unknown>> = NonNullable<
  Given['inputSchema']['~standard']['types']
>['input'];

/** What the model may send to `createShellTool`'s tool. `null` means the default. */
export interface ShellInput {
  command: string;
  timeout?: number | null | undefined;
  intent?: string | null | undefined;
}

/** Frameworks put the signal that cancels a call in one of the first three. */
export interface ShellContext {
  abortSignal?: AbortSignal | null | undefined;
  signal?: AbortSignal | null | undefined;
  mcpReq?: { signal?: AbortSignal | undefined } | undefined;

  /** For an agent shell's tools: the model's `wait` is cut to this many milliseconds. */
  maxWait?: number | undefined;
}

type FieldType = 'string' | 'number' | 'integer' | 'boolean' | 'object' | 'array';

type FieldSchema = {
  type: FieldType | [FieldType, 'null'];
  description: string;
  items?: { type: FieldType };
  properties?: Record<string, FieldSchema>;
  required?: string[];
  additionalProperties?: false;
};

export type JsonSchema = {
  type: 'object';
  properties: Record<string, FieldSchema>;
  required: string[];
  additionalProperties: false;
};

export type ShellJsonSchema = {
  type: 'object';
  properties: {
    command: { type: 'string'; description: string };
    timeout: { type: 'number'; description: string };
    intent: { type: 'string'; description: string };
  };
  required: (keyof ShellInput)[];
  additionalProperties: false;
};

export interface InputSchema<Input, Schema extends JsonSchema = JsonSchema> {
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (
      value: unknown,
    ) => { value: Input; issues?: undefined } | { issues: { message: string }[] };
    readonly jsonSchema: { input: () => Schema; output: () => Schema };
    /** For inference only. */
    readonly types?: { input: Input; output: Input } | undefined;
  };
}

export interface ShellInputSchema extends InputSchema<ShellInput, ShellJsonSchema> {}

/** Declared as a method, so that it may name the framework's own types for its parameters. */
type NeedsApproval = {
  check(runContext: unknown, input: unknown, callId?: string): boolean | Promise<boolean>;
}['check'];

export interface OpenAIAgentsTool<Schema extends JsonSchema = ShellJsonSchema> {
  type: 'function';
  name: string;
  description: string;
  parameters: Schema;
  strict: true;
  invoke: (runContext: unknown, json: string, details?: ShellContext) => Promise<string>;
  needsApproval: (runContext?: unknown, input?: unknown, callId?: string) => Promise<boolean>;
  isEnabled: () => Promise<boolean>;
}

export interface AnthropicTool<Input = ShellInput, Schema extends JsonSchema = ShellJsonSchema> {
  name: string;
  description: string;
  input_schema: Schema;
  parse: (input: unknown) => Input;
  run: (input: Input, context?: ShellContext) => Promise<string>;
}

export interface AnthropicBash {
  type: 'bash_20250124';
  name: 'bash';
  parse: (input: unknown) => AnthropicBashInput;
  run: (input: AnthropicBashInput, context?: ShellContext) => Promise<string>;
}

export interface AnthropicBashInput {
  command?: unknown;
  restart?: unknown;
}

export interface OpenAIShell {
  run: (action: {
    commands: string[];
    timeoutMs?: number | null | undefined;
    maxOutputLength?: number | null | undefined;
  }) => Promise<{ output: OpenAIShellOutput[]; maxOutputLength?: number }>;
}

export type OpenAIShellOutput = {
  stdout: string;
  stderr: string;
  outcome: { type: 'timeout' } | { type: 'exit'; exitCode: number };
};

export interface McpServerLike<Registered> {
  /** The SDK's inner server, which knows whether the client can ask its user. */
  server?: unknown;
  registerTool(
    name: string,
    // biome-ignore lint/suspicious/noExplicitAny: each major of the SDK has its own kind of schema
    config: { title?: string; description: string; inputSchema: any },
    handler: McpHandler,
  ): Registered;
}

export type McpHandler = (
  input: unknown,
  context: McpContext | Mcp1Context,
) => Promise<{ content: { type: 'text'; text: string }[]; isError?: true }>;

export interface McpContext {
  mcpReq: {
    id?: string | number | undefined;
    envelope?: unknown;
    inputResponses?: Record<string, unknown> | undefined;
    signal: AbortSignal;
    _meta?: { progressToken?: string | number | undefined } | undefined;
    notify(notification: { method: string; params: Record<string, unknown> }): Promise<void>;
  };
}

/** The same in `@modelcontextprotocol/sdk` 1. */
export interface Mcp1Context extends Omit<McpContext['mcpReq'], 'notify'> {
  requestId?: string | number | undefined;
  sendNotification(notification: { method: string; params?: unknown }): Promise<void>;
}
