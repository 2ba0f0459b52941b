const { createShellTool } = require('aioson-sandbox/tool');
const { fixture, shellLine } = require('../support/commands');

/** A tool that is closed when the test ends. */
function newTool(t, options) {
  const tool = createShellTool(options);
  t.after(tool.close);
  return tool;
}

/** The input that runs a fixture program. */
const running = (...words) => ({ command: shellLine(fixture(...words)) });

const logIn = (reply) => /^stdout was summarized\. Grep the full log: (.+)$/m.exec(reply)[1];

module.exports = { logIn, newTool, running };
