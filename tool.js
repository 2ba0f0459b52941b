'use strict';

const { registerMcpTool, toAnthropicTool, toOpenAIAgentsTool } = require('./js/tool/adapters.js');
const { createShellTool } = require('./js/tool/shell-tool.js');

// Node finds the names for `import { … }` by reading this line, so it must stay a plain literal.
module.exports = { createShellTool, registerMcpTool, toAnthropicTool, toOpenAIAgentsTool };
