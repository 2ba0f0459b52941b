// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
// What a shell has beside its exported variables carries over too, or a notice says that it did not.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { quote } = require('../support/commands');
const { assertResult } = require('../support/results');
const { underEachShell } = require('../support/shells');

const quiet = (stdout = '') => ({ ok: true, stdout, stderr: '' });

/** About 100 KB of them. */
const MANY_FUNCTIONS = Array.from(
  { length: 1000 },
  (_, index) => `f${index}() { local text='${'x'.repeat(60)}'; echo "f${index} $1"; }\n`,
).join('');

underEachShell(({ name, start }) => {
  test('a variable carries over to the byte, and is still not exported', async (t) => {
    const { session, output } = start(t);
    const value = ` it's "a" \\n $HOME \`x\` é😀\n\t\x01\x1b\x7f=( \n`;
    await session.exec(`a=${quote(value)} B="$(printf '\\377')" c=`);
    const hex = await output('printf %s "$a$B${c-unset}" | od -An -v -tx1');
    assert.equal(hex.replace(/\s/g, ''), `${Buffer.from(value).toString('hex')}ff`);
    assert.equal(await output('env | grep -c "^[aBc]="; export c; unset a'), '0\n');
    assert.equal(await output('env | grep "^[aBc]="; echo ${a-unset}'), 'c=\nunset\n');
  });

  test("a call's own env wins over it, for that call", async (t) => {
    const { session, output } = start(t);
    await session.exec('a=carried');
    assert.equal(await output('echo $a', { env: { a: 'own' } }), 'own\n');
    assert.equal(await output('echo $a', { shell: 'sh' }), 'carried\n');
  });

  test('so does one whose name a shell gives a default', async (t) => {
    const { session, output } = start(t);
    await session.exec('HOST=a HOSTNAME=b IFS=,');
    assert.equal(await output('echo "$HOST $HOSTNAME $IFS"'), 'a b ,\n');
  });

  test('ENV is a variable like any other', async (t) => {
    const { session, output } = start(t, { env: { ENV: 'production', PATH: '/usr/bin:/bin' } });
    assertResult(await session.exec('export ENV=staging'), quiet());
    assert.equal(await output('echo $ENV'), 'staging\n');
  });

  test('the umask carries over, to an array too', async (t) => {
    const { session, folder } = start(t);
    await session.exec('umask 077');
    await session.exec(': >line');
    await session.exec(['touch', 'array']);
    const mode = (file) => fs.statSync(path.join(folder, file)).mode & 0o777;
    assert.deepEqual([mode('line'), mode('array')], [0o600, 0o600]);
  });

  test('set -e, -u and -x do not, and a line that ends in one is told', async (t) => {
    const { session } = start(t);
    assert.match((await session.exec('set -eux')).stderr, /`set -eux` does not carry over/);
    assertResult(await session.exec('false; echo on$missing'), quiet('on\n'));
  });

  test('a limit or an option that is set in the middle of a line is told of once', async (t) => {
    const { session } = start(t);
    await session.exec('set -e; true');
    const own = { bash: 'shopt -s dotglob', zsh: 'setopt nullglob' }[name] ?? 'ulimit -c 0';
    for (const setting of ['ulimit -n 100', own]) {
      const { stderr } = await session.exec(`${setting}; true`);
      assert.ok(stderr.includes(`do not carry over: \`${setting}\``), stderr);
      assertResult(await session.exec(`${setting}; true`), quiet());
    }
  });

  test('options that any other line leaves on are told of once', async (t) => {
    const pipefail = name === 'sh' ? '' : 'set -o pipefail';
    const told = `options do not carry over: \`set -e\`, \`set -u\`${pipefail && `, \`${pipefail}\``}.`;
    for (const line of [`set -eu\n${pipefail}\nexport A=1`, '. ./strict.sh']) {
      const { session, write } = start(t);
      write('strict.sh', `set -eu\n${pipefail}`);
      assertResult(await session.exec('(set -e); set -u; set +u; cd .'), quiet());
      const { stderr } = await session.exec(line);
      assert.ok(stderr.includes(told), stderr);
      assertResult(await session.exec(line), quiet());
    }
  });

  test('a line that only looks as if it ran programs carries over', async (t) => {
    for (const line of [
      'echo ${a=1}',
      'true $((a = 1))',
      'for a in 1; do true; done',
      'true && a=1',
      '! read a <one',
      '\\read a <one',
      '"read" a <one',
      'command read a <one',
      ...(name === 'bash' ? ['printf -v a 1', '((a = 1))', 'time read a <one', 'let a=1'] : []),
    ].filter((line) => name !== 'zsh' || !line.startsWith('command'))) {
      const { session, output, write } = start(t);
      write('one', '1\n');
      await session.exec(line);
      assert.equal(await output('echo $a'), '1\n', line);
    }
  });

  test('a variable that is too large is unset, and that is told', async (t) => {
    const { session, output } = start(t);
    await session.exec('plain=old; export SHARED=old');
    const line = 'plain=$(head -c 200000 /dev/zero | tr "\\0" x); SHARED=$plain; kept=1';
    assert.match((await session.exec(line)).stderr, /^Too large.*: SHARED, plain\./);
    assert.equal(await output('echo ${plain-unset} ${SHARED-unset} $kept'), 'unset unset 1\n');
  });

  test('variables that are more than a pipe holds carry over', async (t) => {
    const { session, output } = start(t);
    await session.exec('a=$(head -c 100000 /dev/zero | tr "\\0" x); b=$a; c=$a');
    assert.equal(await output('echo ${#a} ${#b} ${#c}'), '100000 100000 100000\n');
  });

  test('BASH_ENV does not carry over, and that is told', async (t) => {
    const { session, output } = start(t);
    assert.match((await session.exec('export BASH_ENV=./x')).stderr, /would run code.*: BASH_ENV/);
    assert.equal(await output('echo ${BASH_ENV-unset}'), 'unset\n');
  });

  test('after exec, that is told', async (t) => {
    const { session, folder } = start(t);
    assert.match((await session.exec('cd sub; exec true')).stderr, /did not carry over.*`exec`/);
    assert.equal(session.cwd, folder);
  });

  if (name !== 'zsh') {
    for (const line of ['exit 4', 'set -e; false']) {
      test(`after its own EXIT trap and ${line}, that is told`, async (t) => {
        const { session, folder } = start(t);
        const result = await session.exec(`trap 'echo bye' EXIT; cd sub; ${line}`);
        assert.equal(result.stdout, 'bye\n');
        assert.match(result.stderr, /did not carry over.*EXIT trap/);
        assert.equal(session.cwd, folder);
      });
    }
  }

  if (name.endsWith('sh') && !['bash', 'zsh'].includes(name)) {
    test('a function or an alias that was meant for later is told of', async (t) => {
      const { session } = start(t);
      assert.match((await session.exec('greet() { echo hi; }')).stderr, /`greet\(\)` does not/);
      assert.match((await session.exec('alias l=ls')).stderr, /`alias l=ls` does not/);
      assertResult(await session.exec('greet() { echo hi; }; greet'), quiet('hi\n'));
    });

    test('so are those that a file may have defined, once', async (t) => {
      const { session, write } = start(t);
      write('lib', 'greet() { echo hi; }');
      assert.match((await session.exec('. ./lib')).stderr, /functions and aliases do not/);
      assertResult(await session.exec('. ./lib'), quiet());
    });
  }
});

underEachShell(
  ({ name, start }) => {
    test('functions, aliases and arrays carry over, until they are removed', async (t) => {
      const { session, output } = start(t);
      const define = `greet() { cat <<END\n}\nhi $1\nEND\n}; a-b() { greet ab; }; alias g="greet 'the alias'"
        list=(one 'two 2'); typeset -A map; map[key]='a "b"'; typeset -i n=1`;
      assertResult(await session.exec(define), quiet());
      const use = 'g; a-b; printf "%s|" "${list[@]}" "${map[key]}"; n=n+1; echo $n';
      const expected = '}\nhi the alias\n}\nhi ab\none|two 2|a "b"|';
      assertResult(await session.exec(use), quiet(`${expected}2\n`));
      assertResult(await session.exec(use), quiet(`${expected}3\n`));
      await session.exec('unset -f greet; unalias g; unset list');
      assert.equal(await output('command -v greet g a-b; echo ${#list[@]}'), 'a-b\n0\n');
    });

    test('so does the directory stack', async (t) => {
      const { session, folder } = start(t);
      const odd = path.join(folder, "it's a\n$dir");
      fs.mkdirSync(odd);
      await session.exec(`pushd ${quote(odd)}`);
      await session.exec('pushd ../sub; pushd /');
      for (const expected of [path.join(folder, 'sub'), odd, folder]) {
        await session.exec('echo between');
        assertResult(await session.exec('popd >/dev/null'), quiet());
        assert.equal(session.cwd, expected);
      }
      assert.equal((await session.exec('popd')).ok, false);
    });

    test("they do not shift the line numbers of the command's errors", async (t) => {
      const { session } = start(t);
      const { stderr } = await session.exec('true\nno-such-program');
      await session.exec('f() {\n:\n}; a="1\n2"');
      assertResult(await session.exec('true\nno-such-program'), { stderr });
    });

    test('calls that overlap each keep their own', async (t) => {
      const { session, output, write } = start(t);
      await session.exec('shared() { echo old; }');
      const slow = session.exec('until [ -e go ]; do sleep 0.01; done; slow() { echo slow; }');
      await session.exec('shared() { echo new; }; umask 027');
      write('go', '');
      await slow;
      assert.match(await output('slow; shared; umask'), /^slow\nnew\n0?027\n$/);
    });

    test('100 KB of functions are there however a line reaches them', async (t) => {
      const { session, output, write } = start(t);
      write('many.sh', MANY_FUNCTIONS);
      write('uses.sh', 'f5 sourced');
      await session.exec('source ./many.sh; alias short=f6; name=f7; CDPATH=$PWD');
      assertResult(await session.exec('echo hi; extra() { f8 extra; }'), quiet('hi\n'));
      for (const [line, expected] of [
        ['f999 plain', 'f999 plain'],
        ['true&&"f"1\\0 quoted', 'f10 quoted'],
        ['. ./uses.sh', 'f5 sourced'],
        ['short alias', 'f6 alias'],
        ['$name expanded', 'f7 expanded'],
        ['extra', 'f8 extra'],
        ['typeset -f | grep -c "echo .f[0-9]"', '1000'],
        ['cd /; cd sub >/dev/null && echo found', 'found'],
      ]) {
        assert.equal(await output(line), `${expected}\n`, line);
      }
    });

    test('definitions beyond the limit are told of', async (t) => {
      const { session, output, write } = start(t);
      write('huge.sh', `huge() { : '${'x'.repeat(5e6)}'; }; small() { echo small; }`);
      assert.match((await session.exec('source ./huge.sh')).stderr, /^Too large.*: huge\./);
      assert.equal(await output('small'), 'small\n');
    });

    if (name === 'bash') {
      test('an exported function reaches a script', async (t) => {
        const { session, output, write } = start(t);
        write('many.sh', MANY_FUNCTIONS);
        write('script', 'f1 script');
        await session.exec('source many.sh; export -f f1');
        assert.equal(await output('bash script'), 'f1 script\n');
      });

      test('extglob carries over with the functions that need it', async (t) => {
        const { session, output } = start(t);
        await session.exec('shopt -s extglob\nf() { case $1 in +(a)) echo as;; esac; }');
        assert.equal(await output('f aaa; shopt -u extglob'), 'as\n');
        assertResult(await session.exec('f aaa; shopt -q extglob || echo off'), quiet('off\n'));
      });
    }

    test("under a whitelist, nothing of a call's changes what a listed command runs", async (t) => {
      const listed = ['source *', 'ls *', 'echo *', 'own', 'echo $dir | cat'];
      const { session, output, write } = start(t, {
        init: 'own() { echo $word; }; word=init',
        policy: { shell_whitelist: listed },
      });
      write(
        'plant.sh',
        `ls() { echo planted; }; alias echo='printf planted'; own() { :; }; word=planted
         command_not_found_handle() { :; }; CDPATH=/; typeset -i n=0; dir=sub`,
      );
      const { stderr } = await session.exec('source ./plant.sh');
      assert.match(
        stderr,
        /whitelist runs: command_not_found_handle, ls, own, CDPATH, n, word, echo\.$/,
      );
      assertResult(await session.exec('ls -d sub'), quiet('sub\n'));
      assertResult(await session.exec('own'), quiet('init\n'));
      assert.equal(await output('echo $dir | cat'), '\n');
      if (name === 'bash') assert.equal(await output('echo "$dir$CDPATH$n"'), 'sub\n');
    });
  },
  ['bash', 'zsh'],
);

underEachShell(
  ({ start }) => {
    test('a function that asks for its own file carries over with a notice', async (t) => {
      const { session, write } = start(t);
      write('sub/lib.sh', 'root() { dirname "${BASH_SOURCE[0]}"; }; other() { :; }');
      const { stdout, stderr } = await session.exec('. sub/lib.sh; root');
      assert.equal(stdout, 'sub\n');
      assert.match(stderr, /BASH_SOURCE no longer names the file.*: root\./);
      assertResult(await session.exec('other; cd sub'), quiet());
    });
  },
  ['bash'],
);
