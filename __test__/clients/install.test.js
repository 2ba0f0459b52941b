const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { CLI, CLIENTS, contentsOf, MASK, newUser, TOKEN } = require('./support');

const skip = needs.posixShell || needs.program('bash') || needs.program('git');

function succeeds({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const JSON_FORMS = {
  'comments and tabs': '// Mine.\n{\n\t"z": 1, // Last first.\n\t/* Empty. */\n\t"hooks": {}\n}\n',
  'a BOM and CRLF': '\ufeff{\r\n    "z": 1,\r\n    "env": {\r\n        "A": "é"\r\n    }\r\n}',
  'one line': '{"z":1,"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"x"}]}]}}',
  'an empty object': '{ }',
  'an empty file': '',
};
const TOML_FORMS = {
  comments: '# Mine.\nmodel = "m"  # Why.\n\n[tools]\n  web = true\n# The end.\n',
  'a BOM and CRLF': '\ufeffmodel = "m"\r\n[shell_environment_policy]\r\ninherit = "core"',
  'inline tables': 'shell_environment_policy = { set = { A = "1" } }\n',
  'dotted keys': 'shell_environment_policy.inherit = "all"\nmodel = "m"\n',
};
const SETTINGS = [
  ['claude', '.claude/settings.local.json', JSON_FORMS],
  ['gemini', '.gemini/settings.json', JSON_FORMS],
  ['codex', '.codex/config.toml', TOML_FORMS],
];

describe('install and uninstall', { skip }, () => {
  for (const client of CLIENTS) {
    for (const target of [client, `${client} --user`]) {
      test(`${target}: a dry run and a second install change nothing, and uninstall leaves nothing`, (t) => {
        const user = newUser(t);
        user.run('git', ['init', '-q']);
        for (const folder of ['.config', '.local/share']) {
          fs.mkdirSync(path.join(user.home, folder), { recursive: true });
        }
        const before = contentsOf(user.root);
        const planned = succeeds(user.cli(`install ${target} --dry-run`));
        assert.deepEqual(contentsOf(user.root), before);

        const report = succeeds(user.cli(`install ${target}`));
        const changes = (text) => text.match(/^ {2}(create|change) .*/gm);
        assert.deepEqual(changes(report), changes(planned));
        assert.match(report, /Not covered:.*Warning:.*was not found/s);
        for (const file of [user.options, path.join(user.options, '../key')]) {
          assert.equal(fs.statSync(file).mode & 0o777, 0o600);
        }
        const installed = contentsOf(user.root);
        assert.match(succeeds(user.cli(`install ${target}`)), /^Already installed/);
        assert.match(succeeds(user.cli('doctor')), /working:\n {2}Commands\n.*Confinement: /s);
        assert.deepEqual(Object.keys(contentsOf(user.root)), Object.keys(installed));
        assert.ok(Object.entries(contentsOf(user.root)).every(([k, v]) => installed[k] === v));

        const shared = user.run('git', ['ls-files', '--others', '--exclude-standard']).stdout;
        for (const file of shared.split('\n').filter(Boolean)) {
          assert.ok(!user.read(file).includes(user.root), `${file} has a path of this computer`);
        }
        succeeds(user.cli(`uninstall ${target}`));
        assert.deepEqual(Object.keys(contentsOf(user.root)), Object.keys(before));
        assert.deepEqual(contentsOf(user.root), before);
      });
    }
  }

  for (const [client, file, forms] of SETTINGS) {
    test(`${client}: settings in any form are kept, and come back to the byte`, (t) => {
      const user = newUser(t);
      for (const [form, text] of Object.entries(forms)) {
        user.write(file, text);
        succeeds(user.cli(`install ${client}`));
        const edited = user.read(file);
        assert.match(edited, /aioson-sandbox/, form);
        let from = 0;
        for (const word of text.match(/[\w\ufeffé.#/*]+/g) ?? []) {
          from = edited.indexOf(word, from) + 1;
          assert.ok(from > 0, `${form}: ${word} is missing or has moved`);
        }
        if (text.includes('\r')) assert.doesNotMatch(edited, /[^\r]\n/);
        if (text.includes('\t')) assert.doesNotMatch(edited, /^ /m);
        assert.match(succeeds(user.cli(`install ${client}`)), /^Already/, form);
        succeeds(user.cli(`uninstall ${client}`));
        assert.equal(user.read(file), text, form);
      }
    });

    test(`${client}: a file that cannot be parsed is left alone, and so is all else`, (t) => {
      const user = newUser(t);
      user.write(file, `\n{ "a": "${TOKEN}" "b": 2 }`);
      const before = contentsOf(user.root);
      const { status, stderr } = user.cli(`install ${client}`);
      assert.equal(status, 1);
      assert.match(stderr, /cannot change .*: it is not valid (JSON|TOML): .*line 2/);
      assert.ok(!stderr.includes(TOKEN));
      assert.deepEqual(contentsOf(user.root), before);
    });
  }

  test('what the user has added since stays, even among our hooks', (t) => {
    const user = newUser(t);
    const file = '.claude/settings.local.json';
    succeeds(user.cli('install claude'));
    const settings = JSON.parse(user.read(file));
    const mine = { type: 'command', command: 'mine' };
    settings.hooks.PostToolUse[0].hooks.push(mine);
    user.write(file, JSON.stringify({ ...settings, model: 'm' }, null, 2));
    succeeds(user.cli('install codex'));
    user.write('.codex/config.toml', `model = "m"\n${user.read('.codex/config.toml')}`);

    succeeds(user.cli('uninstall claude'));
    assert.deepEqual(JSON.parse(user.read(file)), {
      hooks: { PostToolUse: [{ matcher: 'Read|Grep', hooks: [mine] }] },
      model: 'm',
    });
    succeeds(user.cli('uninstall codex'));
    assert.equal(user.read('.codex/config.toml'), 'model = "m"\n');
  });

  test('a link to the settings stays a link, their mode stays, and no copy of them is kept', (t) => {
    const user = newUser(t);
    const [real, link] = [
      path.join(user.root, 'dotfiles.json'),
      `${user.home}/.gemini/settings.json`,
    ];
    fs.writeFileSync(real, `{"token":"${TOKEN}"}`, { mode: 0o640 });
    fs.mkdirSync(path.dirname(link));
    fs.symlinkSync(real, link);
    succeeds(user.cli('install gemini --user'));
    assert.equal(fs.readlinkSync(link), real);
    assert.match(user.read(real), /AfterTool/);
    assert.equal(fs.statSync(real).mode & 0o777, 0o640);
    assert.ok(!user.read(user.installed('installs.json')).includes(TOKEN));
  });

  test("a setting of the user's own is never replaced or overridden", (t) => {
    const user = newUser(t);
    user.write(`${user.home}/.claude/settings.json`, '{"env":{"CLAUDE_CODE_SHELL_PREFIX":"/x"}}');
    user.write('.codex/config.toml', 'shell_environment_policy.set.BASH_ENV = "/x"');
    user.write('.opencode/plugins/aioson-sandbox.js', '// Mine.');
    user.write('.gemini/settings.json', '{"hooksConfig":{"enabled":false}}');
    const before = contentsOf(user.root);
    for (const target of [...CLIENTS, 'claude --user']) {
      const { status, stderr } = user.cli(`install ${target}`);
      assert.equal(status, 1, target);
      assert.match(stderr, /(PREFIX|BASH_ENV|not a file that|hooksConfig).*Nothing was changed/);
    }
    assert.deepEqual(contentsOf(user.root), before);
  });

  test('what two installs share stays until both have gone', {
    skip: needs.program('zsh'),
  }, (t) => {
    const user = newUser(t);
    const zsh = { env: { SHELL: path.join(user.bin, 'zsh') } };
    const zshenv = path.join(user.home, '.zshenv');
    user.write(zshenv, 'export A=1');
    user.write('.env', `TOKEN=${TOKEN}\n`);
    succeeds(user.cli('install codex', zsh));
    succeeds(user.cli('install codex --user', zsh));
    succeeds(user.cli('uninstall codex'));

    const env = { BASH_ENV: '~/.local/share/aioson-sandbox/codex.sh' };
    const line = 'echo $ZSH_NAME; cat .env; zsh -c "cat .env" | cut -c7- >copy';
    assert.match(user.run('zsh', ['-lc', line], { env }).stdout, /^zsh\nTOKEN=.*\[REDACTED:/);
    assert.equal(user.read('copy'), `${TOKEN}\n`);
    assert.doesNotMatch(user.run('zsh', ['-c', 'cat .env']).stdout, MASK);
    succeeds(user.cli('uninstall codex --user'));
    assert.equal(user.read(zshenv), 'export A=1');
  });

  test('finish when nobody reads their report, as under `| head`', async (t) => {
    const user = newUser(t);
    for (const [action, state] of [
      ['install', /^Claude Code, for .*: installed/],
      ['uninstall', /^Claude Code: not installed/],
    ]) {
      const child = user.start(process.execPath, [CLI, action, 'claude']);
      child.stdout.destroy();
      assert.deepEqual([await once(child, 'close'), child.output], [[0, null], '']);
      assert.match(succeeds(user.cli('doctor')), state);
    }
  });

  test('a wrong or missing client is refused with the right names', (t) => {
    for (const args of ['install', 'install emacs', 'uninstall emacs']) {
      const { status, stderr } = newUser(t).cli(args);
      assert.notEqual(status, 0);
      assert.match(stderr, /claude, codex, gemini, opencode/);
    }
  });
});

describe('doctor', { skip }, () => {
  test('is content when nothing is installed', (t) => {
    assert.match(succeeds(newUser(t).cli('doctor')), /^Claude Code: not installed\n/);
  });

  for (const client of CLIENTS) {
    test(`${client}: fails when the program is gone or masks nothing, and install mends it`, (t) => {
      const user = newUser(t);
      const program = user.installed('aioson-shell');
      succeeds(user.cli(`install ${client}`));
      const leak = () => fs.writeFileSync(program, '#!/bin/sh\ncat .env', { mode: 0o755 });
      for (const damage of [() => fs.rmSync(program), leak]) {
        damage();
        const { status, stdout } = user.cli('doctor');
        assert.equal(status, 1);
        assert.match(stdout, /BROKEN.*Commands: .*Run `aioson-sandbox install \w+`/s);
      }
      succeeds(user.cli(`install ${client}`));
      succeeds(user.cli('doctor'));
    });
  }

  test('fails when the program may not be run, and install mends that too', (t) => {
    const user = newUser(t);
    succeeds(user.cli('install gemini'));
    fs.chmodSync(user.installed('aioson-shell'), 0o644);
    assert.equal(user.cli('doctor').status, 1);
    succeeds(user.cli('install gemini'));
    succeeds(user.cli('doctor'));
  });

  test('fails when the settings have lost their entries', (t) => {
    const user = newUser(t);
    succeeds(user.cli('install gemini'));
    user.write('.gemini/settings.json', '{}');
    const { status, stdout } = user.cli('doctor');
    assert.equal(status, 1);
    assert.match(stdout, /settings.json: what was installed is missing/);
  });

  test('only warns of a version that was not tested', (t) => {
    const user = newUser(t);
    const { dependencies } = require('./real/package.json');
    const packages = [
      '@anthropic-ai/claude-code',
      '@openai/codex',
      '@google/gemini-cli',
      'opencode-ai',
    ];
    const answer = (client, version) =>
      fs.writeFileSync(path.join(user.bin, client), `#!/bin/sh\necho cli ${version}`, {
        mode: 0o755,
      });
    for (const [index, client] of CLIENTS.entries()) {
      answer(client, dependencies[packages[index]]);
      assert.doesNotMatch(succeeds(user.cli(`install ${client}`)), /Warning/);
    }
    answer('codex', '9.0.0');
    assert.match(succeeds(user.cli('doctor')), /Codex 9\.0\.0 has not been tested/);
  });
});
