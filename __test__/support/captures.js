const fs = require('node:fs');
const path = require('node:path');
const { createAgentShell } = require('../../tool.js');

const CASES = path.join(__dirname, '..', 'cases');

/** @typedef {{ name: string, command: string, exitCode: number, needles: string[] }} Capture */

/**
 * What the agent's shell replies to each capture in a folder of `cases`. A reply depends on the command,
 * so each is played by a script that has the name of its program.
 * @param {string} folder
 * @param {string} scratch
 */
async function replayAll(folder, scratch) {
  /** @type {Capture[]} */
  const captures = JSON.parse(fs.readFileSync(path.join(CASES, folder, 'index.json'), 'utf8'));
  const shell = createAgentShell({ cwd: scratch, env: { PATH: `${scratch}:/usr/bin:/bin` } });
  const replays = [];
  try {
    for (const capture of captures) {
      const files = ['stdout', 'stderr']
        .map((stream) => path.join(CASES, folder, `${capture.name}.${stream}`))
        .filter((file) => fs.existsSync(file));
      const output = Buffer.concat(files.map((file) => fs.readFileSync(file)));
      // Only the first command of the line is played, without its variables.
      const [program, ...words] = capture.command
        .replace(/^\w+=\S+ /, '')
        .split(' && ')[0]
        .split(' ');
      const name = path.basename(program);
      fs.writeFileSync(path.join(scratch, 'output'), output);
      const script = path.join(scratch, name);
      fs.writeFileSync(script, `#!/bin/sh\ncat output\nexit ${capture.exitCode}\n`, {
        mode: 0o755,
      });
      const reply = await shell.tools.shell.execute({ command: [name, ...words].join(' ') });
      fs.rmSync(script);
      replays.push({ ...capture, output, reply });
    }
  } finally {
    await shell.close();
  }
  return replays;
}

module.exports = { replayAll };
