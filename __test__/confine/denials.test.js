const fs = require('node:fs');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { folderOf, needsConfined } = require('../support/confined');
const { assertResult } = require('../support/results');

describe('what a command only shows is no denial', { skip: needsConfined.writes }, () => {
  for (const [line, isDenied] of [
    ['cat prod.log', false],
    ['grep -rn denied .', false],
    ['sh -c true && tail -n 5 prod.log; exit 1', false],
    ['f=prod.log; sh -c "cat $f"', false],
    ['for f in *; do cat "$f"; done', false],
    ['find . -type f | xargs -n 1 cat', false],
    ['find . -type f -exec cat {} +', false],
    ['find . -type f -exec touch $FILE \\;', true],
    ['for f in $FILE; do touch "$f"; done', true],
    ['cat prod.log; touch $FILE', true],
    ['touch $FILE 2>&1 | tail -n 5', true],
    ['touch $FILE 2> prod.log; cat prod.log', true],
    ['echo > $FILE', true],
  ]) {
    test(line, async (t) => {
      const FILE = `${folderOf(t)}/app.conf`;
      const cwd = folderOf(t, undefined, {
        'prod.log': `app: cannot create ${FILE}: Permission denied\n`,
      });
      fs.utimesSync(`${cwd}/prod.log`, 0, 0);
      assertResult(await sandboxExec(line, { cwd, env: { FILE }, confine: true }), {
        denials: isDenied ? [{ kind: 'write', path: FILE }] : undefined,
      });
    });
  }
});
