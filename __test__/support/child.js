const { spawn } = require('node:child_process');
const { once } = require('node:events');

/** Starts a process that is killed, if need be, when the test ends. `ended` has its status and output. */
function startChild(t, [program, ...args], options) {
  // A group of its own keeps signals meant for it away from the test runner.
  const child = spawn(program, args, { detached: process.platform !== 'win32', ...options });
  const output = { stdout: '', stderr: '' };
  for (const stream of Object.keys(output)) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  // A child may exit without reading its stdin. Tests judge it by its status and output.
  child.stdin.on('error', () => {});
  t.after(() => child.kill('SIGKILL'));
  const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, ...output }));
  return { child, ended };
}

module.exports = { startChild };
