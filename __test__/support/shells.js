// The shells whose state a session carries.
const fs = require('node:fs');
const path = require('node:path');
const { describe } = require('node:test');
const { startSession } = require('./jobs');
const needs = require('./needs');
const { scratch } = require('./scratch');

/** A failure can print every variable, so the machine's own are left out. */
const BARE_ENV = { inheritEnv: false, env: { PATH: '/usr/local/bin:/usr/bin:/bin' } };

function bashAsSh(t) {
  const link = path.join(scratch(t), 'sh');
  fs.symlinkSync('/bin/bash', link);
  return link;
}

const SHELLS = [
  { name: 'sh', find: () => undefined },
  { name: 'bash', find: () => 'bash', skip: needs.program('bash') },
  { name: 'bash as sh', find: bashAsSh, skip: needs.program('bash') },
  { name: 'zsh', find: () => 'zsh', skip: needs.program('zsh') },
];

/**
 * Calls `suite({ name, find, start })` for each shell, or for those in `names`. `start(t, options)` opens a
 * session in a folder that has a `sub`.
 */
function underEachShell(suite, names) {
  for (const { name, find, skip } of SHELLS.filter(({ name }) => names?.includes(name) ?? true)) {
    const start = (t, options) => {
      const { session, folder } = startSession(t, { shell: find(t), ...BARE_ENV, ...options });
      fs.mkdirSync(path.join(folder, 'sub'));
      const output = async (line, options) => (await session.exec(line, options)).stdout;
      const write = (file, text) => fs.writeFileSync(path.join(folder, file), text);
      return { session, folder, output, write };
    };
    describe(`under ${name}`, { skip: needs.posixShell || skip }, () =>
      suite({ name, find, start }),
    );
  }
}

module.exports = { BARE_ENV, underEachShell };
