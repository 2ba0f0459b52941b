'use strict';

const { toAnthropicTool, toOpenAIAgentsTool } = require('./js/tool/adapters.js');
const { createAgentShell } = require('./js/tool/agent/agent-shell.js');
const { toAnthropicBash, toOpenAIShell } = require('./js/tool/agent/providers.js');
const { registerMcpTool } = require('./js/tool/mcp.js');
const { createShellTool } = require('./js/tool/shell-tool.js');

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
