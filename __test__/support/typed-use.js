// A user's TypeScript, checked against the installed package.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { run } = require('./projects.js');

const TYPED_USE = `
import { executeInSandbox, redactCredentials, sandboxExec, summarizeOutput } from 'aioson-sandbox';
import type { Options, Result } from 'aioson-sandbox';

export async function use(maybe: string | undefined): Promise<string> {
  const options: Options = { timeout: 500, env: { CI: '1', HOME: undefined }, background: 'kill' };
  const result: Result = await sandboxExec(['git', 'status'], options);
  const omitted: number | undefined = result.truncated?.stdout?.omittedBytes;
  await executeInSandbox('npm test', { timeout: '60000', shell: false });

  // @ts-expect-error
  await sandboxExec('npm test', { timeOut: 500 });
  // @ts-expect-error
  await sandboxExec('npm test', { shell: false });
  // @ts-expect-error
  redactCredentials(maybe).length;

  return summarizeOutput(redactCredentials(result.stdout), 'status', omitted);
}
`;

const TYPED_TOOL_USE = `
import { createShellTool, toAnthropicTool } from 'aioson-sandbox/tool';
import type { ShellTool, ShellToolOptions } from 'aioson-sandbox/tool';

export async function use(signal: AbortSignal): Promise<string> {
  const options: ShellToolOptions = { cwd: 'app', maxTimeout: 120_000, confine: true };
  const shell: ShellTool = createShellTool(options);
  const reply: string = await shell.execute({ command: 'npm test' }, { signal });
  await shell.close();

  // @ts-expect-error
  createShellTool({ maxTimeOut: 500 });
  // @ts-expect-error
  await toAnthropicTool(shell).run({ timeout: 500 });

  return reply;
}
`;

/** Type-checks both as CommonJS and as ES modules, without @types/node. */
function assertTyped(project, tsc) {
  const sources = {
    'use.cts': TYPED_USE,
    'use.mts': TYPED_USE,
    'tool.cts': TYPED_TOOL_USE,
    'tool.mts': TYPED_TOOL_USE,
  };
  const files = Object.keys(sources);
  for (const file of files) fs.writeFileSync(path.join(project, file), sources[file]);
  const compilerOptions = { module: 'node16', strict: true, noEmit: true, types: [] };
  const config = JSON.stringify({ compilerOptions, files });
  fs.writeFileSync(path.join(project, 'tsconfig.json'), config);
  assert.equal(run(project, tsc), '');
}

module.exports = { assertTyped };
