// Takes the user's step in a scratch home: prints the lines that `/hooks` in Codex adds to trust a hook.
const { spawn } = require('node:child_process');
const readline = require('node:readline');

const codex = spawn('codex', ['app-server'], { stdio: ['pipe', 'pipe', 'inherit'] });
const send = (message) => codex.stdin.write(`${JSON.stringify(message)}\n`);

send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
readline.createInterface(codex.stdout).on('line', (line) => {
  const { id, result } = JSON.parse(line);
  if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [process.cwd()] } });
  if (id !== 2) return;
  for (const { key, currentHash } of result.data[0].hooks) {
    console.log(`[hooks.state.'${key}']\ntrusted_hash = '${currentHash}'`);
  }
  codex.kill();
});
