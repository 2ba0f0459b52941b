'use strict';

// The tool in the shapes that frameworks want. The Vercel AI SDK and LangChain need none.

const check = require('../core/checks.js');
const { refusal } = require('./input.js');

/** Well within the minute after which MCP clients give up on a silent request. */
const PROGRESS_INTERVAL = 2000;

/** @param {import('../../tool.js').ShellTool} tool */
function checkTool(tool) {
  if (typeof tool?.execute === 'function' && tool.jsonSchema && tool.inputSchema) return tool;
  throw check.wrongType('tool', 'what createShellTool returns', tool);
}

/** @type {typeof import('../../tool.js').toOpenAIAgentsTool} */
function toOpenAIAgentsTool(tool) {
  const { name, description, jsonSchema, execute } = checkTool(tool);
  return {
    type: 'function',
    name,
    description,
    // Strict mode requires every field. The model sends `null` for those that it has no use for.
    parameters: { ...jsonSchema, required: ['command', 'timeout', 'intent'] },
    strict: true,
    async invoke(_runContext, json, details) {
      let input;
      try {
        input = JSON.parse(json);
      } catch {
        return refusal('the input is not valid JSON');
      }
      return execute(input, details);
    },
    needsApproval: async () => false,
    isEnabled: async () => true,
  };
}

/** @type {typeof import('../../tool.js').toAnthropicTool} */
function toAnthropicTool(tool) {
  const { name, description, jsonSchema, inputSchema, execute } = checkTool(tool);
  return {
    name,
    description,
    input_schema: jsonSchema,
    parse(input) {
      const checked = inputSchema['~standard'].validate(input);
      // The runner hands this to the model, marked as an error.
      if (checked.issues) throw new TypeError(checked.issues[0].message);
      return checked.value;
    },
    run: execute,
  };
}

/**
 * @param {import('../../tool.js').McpContext['mcpReq']} request
 * @returns {NodeJS.Timeout | undefined} The timer, if the client asked for progress.
 */
function sendProgress(request) {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let seconds = 0;
  return setInterval(() => {
    seconds += PROGRESS_INTERVAL / 1000;
    const params = { progressToken, progress: seconds, message: `Running for ${seconds} s` };
    // A client that has gone cancels the call, so there is nothing to do about it here.
    request.notify({ method: 'notifications/progress', params }).catch(() => {});
  }, PROGRESS_INTERVAL);
}

/** @type {typeof import('../../tool.js').registerMcpTool} */
function registerMcpTool(server, tool) {
  if (typeof server?.registerTool !== 'function') {
    throw check.wrongType('server', 'an McpServer', server);
  }
  const { name, description, inputSchema, execute } = checkTool(tool);
  return server.registerTool(name, { description, inputSchema }, async (input, context) => {
    const timer = sendProgress(context.mcpReq);
    try {
      return { content: [{ type: 'text', text: await execute(input, context) }] };
    } finally {
      clearInterval(timer);
    }
  });
}

module.exports = { registerMcpTool, toAnthropicTool, toOpenAIAgentsTool };
