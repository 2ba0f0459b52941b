// Keeps the manual true to the product: its links, the files that it names, its lists and its examples.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { checkPolicy, sandboxExec } = require('../..');
const { FLAGS } = require('../../js/cli/flags');
const { HELP } = require('../../js/cli/help');
const { OPTIONS } = require('../../js/core/options');
const { ROOT } = require('../support/commands');

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8').replaceAll('\r', '');
const exists = (file) => fs.existsSync(path.join(ROOT, file));
const captures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

const PAGES = ['.', 'docs'].flatMap((folder) =>
  fs
    .readdirSync(path.join(ROOT, folder))
    .filter((file) => file.endsWith('.md'))
    .map((file) => path.posix.join(folder, file)),
);

const prose = (page) => read(page).replace(/^ *```.*?^ *```/gms, '');

/** As GitHub makes them from the headings. */
const anchors = (page) =>
  captures(prose(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** What `find` gives for any page and `isSound` refuses. It fails if there is nothing to check. */
function faults(find, isSound) {
  const found = PAGES.flatMap((page) => find(page).map((item) => ({ page, item })));
  assert.ok(found.length > 0);
  return found.filter(({ page, item }) => !isSound(item, page));
}

test('every link leads to a file and a heading', () => {
  const links = (page) => captures(prose(page), /\]\((?!https?:)([^)]+)\)/g);
  function leadsSomewhere(link, page) {
    const [file, anchor] = link.split('#');
    const target = file ? path.join(path.dirname(page), file) : page;
    return exists(target) && (!anchor || anchors(target).includes(anchor));
  }
  assert.deepEqual(faults(links, leadsSomewhere), []);
});

test('every path of the repository that a page names exists', () => {
  const PATH = /[` ]((?:__test__|\.ci|\.github|crates|examples|js|scripts|src)\/[\w./-]*)/g;
  const aiosons = ['src/sandbox.js', 'src/sandbox-fallback.js'];
  const paths = (page) => captures(read(page), PATH).filter((file) => !aiosons.includes(file));
  assert.deepEqual(faults(paths, exists), []);
});

test('every npm script that a page runs exists', () => {
  const { scripts } = require('../../package.json');
  const usersOwn = 'dev';
  const names = (page) => captures(read(page), /npm run ([\w:-]+)/g);
  assert.deepEqual(
    faults(names, (name) => name in scripts || name === usersOwn),
    [],
  );
});

test('the reference pages have a row for each option and each flag', () => {
  const [options] = read('docs/api.md').split('### Options')[1].split('\n#');
  const listed = captures(options, /^\| `(\w+)`/gm);
  assert.deepEqual(listed.sort(), Object.keys(OPTIONS).sort());
  const flags = captures(read('docs/cli.md'), /^\| (?:`-\w`, )?`--([\w-]+)/gm);
  assert.deepEqual(flags.sort(), Object.keys(FLAGS).sort());
});

test('the manual links to each file of examples/, and the README shows one as it is', () => {
  const examples = fs.readdirSync(path.join(ROOT, 'examples')).filter((f) => f.endsWith('.mjs'));
  assert.deepEqual(
    captures(read('docs/agents.md'), /\]\(\.\.\/examples\/(.*?)\)/g).sort(),
    examples.sort(),
  );
  assert.ok(read('README.md').includes(read('examples/vercel-ai.mjs')));
});

/** Byte counts are ignored, since the output holds durations and paths. */
function assertShows(output, excerpt) {
  const linesOf = (text) => text.replace(/\d+ bytes omitted/g, 'bytes omitted').split(/\r?\n/);
  const lines = linesOf(output);
  let from = 0;
  for (const line of linesOf(excerpt.trimEnd()).filter((line) => line !== '⋮')) {
    from = lines.indexOf(line, from) + 1;
    assert.ok(from > 0, `missing or out of order: ${line}`);
  }
}

test("the README's run prints what it shows, before and after", async () => {
  const readme = read('README.md');
  const [command] = captures(readme, /npm start -s -- exec "(.*)"/g);
  const [before, after] = captures(readme, /```text\n(.*?)```/gs);
  const args = command.split(' ').slice(1);

  const direct = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
  assertShows(direct.stdout, before);
  const result = await sandboxExec([process.execPath, ...args], { cwd: ROOT, intent: command });
  assert.equal(result.exitCode, 0);
  assertShows(result.stdout, after);
});

test('the example of a summary is what its log gives', async () => {
  const page = read('docs/summaries.md');
  const [log] = captures(page, /`(__test__\/cases\/logs\/.*?)`/g);
  const [excerpt] = captures(page, /```\n(.*?)```/gs);
  const copy = [process.execPath, '-e', 'process.stdin.pipe(process.stdout)'];
  const { stdout } = await sandboxExec(copy, { input: read(log), intent: 'go test -v ./...' });
  assertShows(stdout, excerpt);
});

test('the example of --explain is what it prints', () => {
  const [example] = captures(read('docs/redaction.md'), /```console\n(.*?)```/gs);
  const [, format, printed] = /printf '(.*)'.*\n([\s\S]*)/.exec(example);
  const args = [path.join(ROOT, 'js', 'cli', 'bin.js'), 'redact', '--explain'];
  const input = format.replaceAll('\\n', '\n');
  assert.equal(spawnSync(process.execPath, args, { input, encoding: 'utf8' }).stderr, printed);
});

test("the help's example of --deny-command refuses a push with and without arguments", async () => {
  const policy = { shell_blacklist: captures(HELP, /--deny-command="(.*?)"/g) };
  for (const command of ['git push', 'git push origin main']) {
    assert.equal((await checkPolicy(command, policy)).allowed, false, command);
  }
});
