'use strict';

const { createAgentShell } = require('./js/tool/adapters/agent-shell.js');
const { toAnthropicBash, toAnthropicTool } = require('./js/tool/adapters/anthropic.js');
const { registerMcpTool } = require('./js/tool/adapters/mcp.js');
const { toOpenAIAgentsTool, toOpenAIShell } = require('./js/tool/adapters/openai.js');
const { createShellTool } = require('./js/tool/adapters/shell-tool.js');

// Node finds the names for `import { … }` by reading this, so it must stay a plain literal.
module.exports = {
  createAgentShell,
  createShellTool,
  registerMcpTool,
  toAnthropicBash,
  toAnthropicTool,
  toOpenAIAgentsTool,
  toOpenAIShell,
};
