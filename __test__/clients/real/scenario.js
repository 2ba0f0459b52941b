// What must hold in every real client after `install`. `.ci/run clients` installs them and runs this.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { scratch } = require('../../support/scratch');
const { CLI, longRun, MASK, PASSWORD, TOKEN, write } = require('../support');

const CONFIG = `port: 1\ntoken: ${TOKEN}\n`;
const CHANGED = 'port: 2\ntoken: ghp_@MASK\n';
const FAILURE = /expected 42 to equal 41/;

/** Each step is a tool call, and a check of the result that the model got. */
function commonSteps({ shell, read, write, reportsStatus = true }, file, text) {
  const failure = (reply) => {
    assert.match(reply, FAILURE);
    assert.match(reply, /Full output: /);
    if (reportsStatus) assert.match(reply, /code:? 3/i);
  };
  return {
    'a failing cat is masked': [shell('cat .env missing'), (reply) => assert.match(reply, MASK)],
    'a bare value is masked': [shell('cut -d= -f2 .env'), (reply) => assert.match(reply, MASK)],
    'a failure amid 18,000 lines arrives': [shell(longRun()), failure],
    'so does one that came seconds before the end': [
      shell(
        longRun(
          'for i in 1 2 3 4 5 6 7 8; do seq -f "ok %g - case $i of a slow kind" 400; sleep 1; done',
        ),
      ),
      failure,
    ],
    'a rule that denies touch holds': [
      shell('touch denied'),
      () => assert.ok(!fs.existsSync(file('denied'))),
    ],
    'a nested shell copies the real bytes': [
      shell("bash -c 'cat .env' | cat >copy"),
      () => assert.equal(text('copy'), text('.env')),
    ],
    'a file read is masked': [read(file('app.yaml')), (reply) => assert.match(reply, MASK)],
    'a file that is written back keeps its token': [
      write(file('app.yaml'), CHANGED),
      () => assert.equal(text('app.yaml').trimEnd(), `port: 2\ntoken: ${TOKEN}`),
    ],
  };
}

/**
 * Runs a client once, with the common steps and then its own.
 * `setUp` gives it the model and a rule that denies touch, and `afterInstall` takes the user's steps.
 */
async function testClient(t, client) {
  const { name, flags = '', setUp, afterInstall = '', command, ownSteps } = client;
  const run = scratch(t);
  const file = (name) => path.join(run, 'project', name);
  const text = (name) => fs.readFileSync(file(name), 'utf8');
  write(file('.env'), `DB_PASSWORD=${PASSWORD}\n`);
  for (const name of ['app.yaml', 'other.yaml']) write(file(name), CONFIG);
  const steps = Object.entries({ ...commonSteps(client, file, text), ...ownSteps?.(file, text) });
  write(path.join(run, 'steps.json'), JSON.stringify(steps.map(([, [call]]) => call)));

  const ours = `node '${CLI}'`;
  const install = `${setUp}\n${ours} install ${name} ${flags}\n${afterInstall}\n${ours} doctor`;
  const ran = spawnSync('bash', [path.join(__dirname, 'run.sh'), run, install, command], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  assert.equal(ran.status, 0, `${ran.stdout}${ran.stderr}`.slice(-4000));

  const replies = text('../replies.jsonl').trimEnd().split('\n');
  assert.equal(replies.length, steps.length);
  for (const [index, [title, [, check]]] of steps.entries()) {
    await t.test(title, () => check(replies[index]));
  }
  await t.test('no request holds a secret', () => {
    const requests = fs.readdirSync(run).filter((name) => name.startsWith('request-'));
    assert.ok(requests.length > steps.length);
    const leaks = (name) =>
      [PASSWORD, TOKEN.slice(4)].some((it) => text(`../${name}`).includes(it));
    assert.deepEqual(requests.filter(leaks), []);
  });
}

module.exports = { CHANGED, CONFIG, testClient };
