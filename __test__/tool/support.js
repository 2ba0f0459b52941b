const { createShellTool } = require('aioson-sandbox/tool');
const { fixture, shellLine } = require('../support/commands');
const needs = require('../support/needs');

/** The options of a test that loads a framework, which it must do only once it runs. */
const withFrameworks = { skip: needs.notWine('node_modules is not copied there') };

/** A tool that is closed when the test ends. */
function newTool(t, options) {
  const tool = createShellTool(options);
  t.after(tool.close);
  return tool;
}

/** The input that runs a fixture program. */
const running = (...words) => ({ command: shellLine(fixture(...words)) });

const logIn = (reply) => /^stdout was summarized\. Grep the full log: (.+)$/m.exec(reply)[1];

module.exports = { logIn, newTool, running, withFrameworks };
