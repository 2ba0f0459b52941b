import type { Options } from './index.js';

/**
 * A shell tool for an agent. The model chooses the command, its timeout and a label; all else is
 * fixed here. A bad option throws a `TypeError` or a `RangeError` at once.
 *
 * @example
 * const shell = createShellTool({ cwd: 'app', maxTimeout: 120_000 });
 * await generateText({ model, prompt, tools: { shell } });
 * await shell.close();
 */
export function createShellTool(options?: ShellToolOptions): ShellTool;

/** The tool for the `tools` of an `Agent` from `@openai/agents`, in strict mode. */
export function toOpenAIAgentsTool(tool: ShellTool): OpenAIAgentsTool;

/** The tool for the `tools` of the tool runner in `@anthropic-ai/sdk`. */
export function toAnthropicTool(tool: ShellTool): AnthropicTool;

/**
 * Registers the tool on an `McpServer` from `@modelcontextprotocol/server`, and returns what
 * `registerTool` does. A client that asks for progress gets it while a command runs.
 */
export function registerMcpTool<Registered>(
  server: McpServerLike<Registered>,
  tool: ShellTool,
): Registered;

export interface ShellToolOptions extends Options {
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

  /** Laid over the tool's own variables, which turn off pagers, editors and credential prompts. */
  env?: Options['env'];

  /** A folder for full logs, in place of a private temporary one. It is never removed. */
  logDir?: Options['logDir'];
}

/** Its functions work without their object. */
export interface ShellTool {
  name: string;
  description: string;

  /** The input as JSON Schema. */
  jsonSchema: ShellJsonSchema;

  /** The input as a Standard Schema that can also give its JSON Schema. */
  inputSchema: ShellInputSchema;

  /**
   * Runs a command and resolves with text for the model, also when the input is bad or the tool is
   * closed. It rejects only with what `onOutput` threw.
   */
  execute: (input: unknown, context?: ShellContext) => Promise<string>;

  /**
   * Stops the calls in flight and what earlier calls left running, then removes the logs. Calling
   * it again does nothing more.
   */
  close: () => Promise<void>;
}

/** What the model may send. `null` means the default. */
export interface ShellInput {
  command: string;
  timeout?: number | null | undefined;
  intent?: string | null | undefined;
}

/** The places where frameworks put the signal that cancels a call. */
export interface ShellContext {
  abortSignal?: AbortSignal | null | undefined;
  signal?: AbortSignal | null | undefined;
  mcpReq?: { signal?: AbortSignal | undefined } | undefined;
}

export type ShellJsonSchema = {
  type: 'object';
  properties: {
    command: { type: 'string'; description: string };
    timeout: { type: ['number', 'null']; description: string };
    intent: { type: ['string', 'null']; description: string };
  };
  required: (keyof ShellInput)[];
  additionalProperties: false;
};

export interface ShellInputSchema {
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (
      value: unknown,
    ) => { value: ShellInput; issues?: undefined } | { issues: { message: string }[] };
    readonly jsonSchema: { input: () => ShellJsonSchema; output: () => ShellJsonSchema };
    /** For inference only. */
    readonly types?: { input: ShellInput; output: ShellInput } | undefined;
  };
}

export interface OpenAIAgentsTool {
  type: 'function';
  name: string;
  description: string;
  parameters: ShellJsonSchema;
  strict: true;
  invoke: (runContext: unknown, json: string, details?: ShellContext) => Promise<string>;
  needsApproval: () => Promise<boolean>;
  isEnabled: () => Promise<boolean>;
}

export interface AnthropicTool {
  name: string;
  description: string;
  input_schema: ShellJsonSchema;
  parse: (input: unknown) => ShellInput;
  run: (input: ShellInput, context?: ShellContext) => Promise<string>;
}

export interface McpServerLike<Registered> {
  registerTool(
    name: string,
    config: { description: string; inputSchema: ShellInputSchema },
    handler: (
      input: unknown,
      context: McpContext,
    ) => Promise<{ content: { type: 'text'; text: string }[] }>,
  ): Registered;
}

export interface McpContext {
  mcpReq: {
    signal: AbortSignal;
    _meta?: { progressToken?: string | number | undefined } | undefined;
    notify(notification: { method: string; params: Record<string, unknown> }): Promise<void>;
  };
}
