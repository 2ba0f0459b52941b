'use strict';

// Asks an MCP client's user about a request for access.

const { createHmac, randomBytes } = require('node:crypto');
const { wordAccess } = require('../access.js');

/** @typedef {import('../../../tool.js').AccessRequest} AccessRequest */
/** @typedef {import('../../../tool.js').McpContext['mcpReq']} McpRequest */

const CAPABILITIES = 'io.modelcontextprotocol/clientCapabilities';
/** How long a person has to answer. SDK 2 gives as long. */
const PATIENCE = 600_000;
const LONGEST_COMMAND = 1000;
const KEY = randomBytes(32);

/**
 * The form has no fields: the user accepts or declines.
 * @param {AccessRequest} request
 */
function toQuestion({ command, cwd, access }) {
  const cut = command.length > LONGEST_COMMAND ? ' (cut short)' : '';
  const lines = [
    `Let the sandbox allow ${wordAccess(access)} for the rest of this session?`,
    `Command${cut}: ${JSON.stringify(command.slice(0, LONGEST_COMMAND))}`,
    `Directory: ${JSON.stringify(cwd)}`,
  ];
  return { message: lines.join('\n'), requestedSchema: { type: 'object', properties: {} } };
}

/** Puts the question of one tool call. */
class Elicitation {
  /** @type {object | undefined} What the handler must return in place of its reply. */
  inputRequired;
  #putOff = new AbortController();
  #server;
  #request;

  /**
   * @param {any} server The `McpServer`'s own `server`.
   * @param {McpRequest} request
   */
  constructor(server, request) {
    this.#server = server;
    this.#request = request;
  }

  /** Cancels the call when its question has to go to the client first. */
  get signal() {
    return this.#putOff.signal;
  }

  /**
   * What decides on access, or nothing if the client cannot show a form.
   * @param {boolean} isSdk1
   * @returns {((request: AccessRequest) => boolean | Promise<boolean>) | undefined}
   */
  asker(isSdk1) {
    const envelope = /** @type {any} */ (this.#request.envelope);
    const { elicitation } = envelope?.[CAPABILITIES] ?? this.#server?.getClientCapabilities() ?? {};
    if (!elicitation || (elicitation.url && !elicitation.form)) return undefined;
    return (request) => (isSdk1 ? this.#askAndWait(request) : this.#askByReturning(request));
  }

  /** @param {AccessRequest} request */
  async #askAndWait(request) {
    const { signal, id: relatedRequestId } = this.#request;
    const options = { signal, relatedRequestId, timeout: PATIENCE };
    return (await this.#server.elicitInput(toQuestion(request), options)).action === 'accept';
  }

  /**
   * Since revision 2026-07-28 a server cannot send a request. The handler returns its question, and is
   * run again with the answer. The question's name is a keyed hash of it, so an answer fits no other.
   * @param {AccessRequest} request
   */
  #askByReturning(request) {
    const name = createHmac('sha256', KEY).update(JSON.stringify(request)).digest('hex');
    const answer = /** @type {{ action?: unknown } | undefined} */ (
      this.#request.inputResponses?.[name]
    );
    if (answer) return answer.action === 'accept';
    const question = {
      method: 'elicitation/create',
      params: { mode: 'form', ...toQuestion(request) },
    };
    this.inputRequired = { resultType: 'input_required', inputRequests: { [name]: question } };
    this.#putOff.abort();
    return false;
  }
}

module.exports = { Elicitation };
