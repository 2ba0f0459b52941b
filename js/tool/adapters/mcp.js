'use strict';

// A tool on an MCP server, of either major of the official SDK.

const check = require('../../core/checks.js');
const { checkTool } = require('../define.js');
const { readLeniently } = require('../form.js');
const { isFailure } = require('../outcome.js');
const { Elicitation } = require('./elicitation.js');

const PROGRESS_INTERVAL = 2000;
/** Some clients give up after a minute, and by default progress does not win more time. */
const MAX_WAIT = 50_000;

/** A command can do anything, and so can the keys that are typed into a job. */
const ANNOTATIONS = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};
/** Without this, Claude Code shows the model a tool only after it has searched for one. */
const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true };

/** @param {string} name Such as `shell_job`, whose title is `Shell job`. */
const titleOf = (name) => name[0].toUpperCase() + name.slice(1).replaceAll('_', ' ');

/**
 * The call's request as SDK 2 gives it. SDK 1 has the same parts, under other names.
 * @param {import('../../../tool.js').McpContext | import('../../../tool.js').Mcp1Context} context
 * @returns {import('../../../tool.js').McpContext['mcpReq']}
 */
function requestIn(context) {
  if ('mcpReq' in context) return context.mcpReq;
  const { requestId: id, signal, _meta, sendNotification: notify } = context;
  return { id, signal, _meta, notify };
}

/**
 * @param {import('../../../tool.js').McpContext['mcpReq']} request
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

function loadZod() {
  try {
    return require('zod');
  } catch (cause) {
    throw new Error('a server of MCP SDK 1 needs its schemas in Zod: run "npm install zod"', {
      cause,
    });
  }
}

/**
 * SDK 1 takes no other kind of schema. It depends on Zod, 3 or 4, so its user has that.
 * @param {Omit<import('../../../tool.js').JsonSchema['properties'][string], 'description'>} schema
 * @returns {import('zod').ZodType}
 */
function toZod({ type, items, properties = {}, required = [] }) {
  const { z } = loadZod();
  const kind = kindOf(type);
  if (kind === 'array') return z.array(toZod(items ?? { type: 'string' }));
  if (kind === 'integer') return z.number().int();
  if (kind !== 'object') return z[kind]();
  const fields = Object.entries(properties).map(([name, field]) => {
    const plain = toZod(field);
    const meant = (/** @type {unknown} */ value) => readLeniently(value, kindOf(field.type));
    const optional = z.preprocess(meant, plain.optional()).optional();
    return [name, (required.includes(name) ? plain : optional).describe(field.description)];
  });
  return z.strictObject(Object.fromEntries(fields));
}

/** @param {import('../../../tool.js').JsonSchema['properties'][string]['type']} type */
const kindOf = (type) => (Array.isArray(type) ? type[0] : type);

/** @type {typeof import('../../../tool.js').registerMcpTool} */
function registerMcpTool(server, tool) {
  if (typeof server?.registerTool !== 'function') {
    throw check.wrongType('server', 'an McpServer', server);
  }
  const { name, description, jsonSchema, execute } = checkTool(tool);
  // SDK 2 has dropped this older way to register.
  const isSdk1 = 'tool' in server && typeof server.tool === 'function';
  const inputSchema = isSdk1 ? toZod(jsonSchema) : tool.inputSchema;

  /** @type {import('../../../tool.js').McpHandler} */
  async function handle(input, context) {
    const mcpReq = requestIn(context);
    const timer = sendProgress(mcpReq);
    const elicitation = new Elicitation(server.server, mcpReq);
    let isError = false;
    /** @type {import('../define.js').Context} */
    const ours = {
      mcpReq,
      maxWait: MAX_WAIT,
      abortSignal: elicitation.signal,
      askForAccess: elicitation.asker(isSdk1),
      onOutcome(outcome) {
        isError = isFailure(outcome);
      },
    };
    try {
      const text = await execute(input, { ...context, ...ours });
      if (elicitation.inputRequired) return /** @type {never} */ (elicitation.inputRequired);
      const content = [{ type: /** @type {const} */ ('text'), text }];
      return isError ? { content, isError } : { content };
    } finally {
      clearInterval(timer);
    }
  }
  const about = { title: titleOf(name), annotations: ANNOTATIONS, _meta: ALWAYS_LOAD };
  return server.registerTool(name, { description, inputSchema, ...about }, handle);
}

module.exports = { registerMcpTool };
