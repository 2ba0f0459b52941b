const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { createAgentShell, createShellTool } = require('aioson-sandbox/tool');
const { fixture, shellLine } = require('../support/commands');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');

/** The options of a test that loads a framework, which it must do only once it runs. */
const withFrameworks = { skip: needs.notWine('node_modules is not copied there') };

/** A tool that is closed when the test ends. */
function newTool(t, options) {
  const tool = createShellTool(options);
  t.after(tool.close);
  return tool;
}

/** An agent shell that is closed when the test ends. `run` and `job` call its two tools. */
function newShell(t, options) {
  const shell = createAgentShell(options);
  t.after(shell.close);
  const run = (command, fields, context) =>
    shell.tools.shell.execute({ command, ...fields }, context);
  const job = (id, fields, context) => shell.tools.shell_job.execute({ id, ...fields }, context);
  return Object.assign(shell, { run, job });
}

/** A command that prints `waiting as <pid>`, and after `release()` prints `done` and ends. */
function heldCommand(t) {
  const file = path.join(scratch(t), 'release');
  return { line: line('wait-for', file), release: () => fs.writeFileSync(file, '') };
}

/** The line that runs a fixture program. */
const line = (...words) => shellLine(fixture(...words));

/** The input that runs a fixture program. */
const running = (...words) => ({ command: line(...words) });

const logIn = (reply) =>
  /^(?:stdout|The output) was summarized\. Grep the full log: (.+)$/m.exec(reply)[1];

const jobIn = (reply) => Number(/^Running as job (\d+)/m.exec(reply)?.[1] ?? assert.fail(reply));

module.exports = { heldCommand, jobIn, line, logIn, newShell, newTool, running, withFrameworks };
