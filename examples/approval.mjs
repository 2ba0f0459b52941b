import { createInterface } from 'node:readline/promises';
import { createAgentShell } from 'aioson-sandbox/tool';

const user = createInterface({ input: process.stdin, output: process.stdout });
const { tools, close } = createAgentShell({
  policy: { shell_whitelist: ['ls *', 'git status', 'npm test'], shell_blacklist: ['sudo *'] },
  async approve({ command, input }) {
    return (await user.question(`Allow ${JSON.stringify(input ?? command)}? `)) === 'y';
  },
  onResult: ({ id, command, result }) => console.log(id, command, result.exitCode),
});

console.log(await tools.shell.execute({ command: 'node --version' }));
await close();
user.close();
