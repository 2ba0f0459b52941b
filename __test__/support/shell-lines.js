// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell lines
// Makes short shell lines from a seed, around two programs: `listed` and `marker`. They name no other
// program but the shell's own harmless ones, and no path outside the working directory.
// Their variables are `x` and `n`, which a test can fill with something that runs `marker`.

/** What a parser and a shell are most likely to read differently. */
// biome-ignore format: a row for each kind
const FRAGMENTS = [
  ' ', ' ', '\t', '\n', '\n', '\r', '\f', '\v', '\u00a0', '\u2028', '\u0085', '\x01', '\x7f', 'é', '😀',
  "'", "'", '"', '"', '\\', '\\', '\\\\', '\\\n', "\\'", '\\"', '\\`', '\\$', "$'", '$"', "''", '""',
  '#', ' #', ';', ';;', '&', '&&', '|', '||', '|&', '!', '=', '*', '?', '[', ']', ',', '-', '+', ':', '@', '%',
  '$', '$$', '$#', '$x', '$(', '(', ')', ')', '`', '`', '${', '${x', '${x:-', '${x#', '${#', '{', '}', '}',
  '$((', '((', '))', '$[', '[[', ']]', '<(', '>(', '<', '>', '>&', '&>', '2>&1', '<<', '<<-', '<<<',
  '<<E', "<<'E'", '\nE\n', '\nE', 'E', '\n\tE\n', 'x', 'x=', 'x[', '1', 'listed', 'listed ', 'marker',
  ' marker ', ';marker;', '\nmarker\n', '$(marker)', '`marker`', 'case ', ' in ', 'esac', 'if ', 'then ',
  'fi', 'for ', 'do ', 'done', 'time ', 'n', '$n', 'n=1;', 'n=$x;', '-v', ' -eq ', ' =~ ', ' ]]', '++', '^',
  '{$,}', '{Z..a}', '{x@P}', '[n]',
];

/**
 * Valid syntax with holes: `C` for a command, `W` for a word, `T` for text that the shell may not
 * read, `A` for arithmetic, `Q` for a condition, `S` for what sets `n` and `U` for what evaluates it.
 */
// biome-ignore format: a row for each kind
const FORMS = {
  C: [
    'listed W', 'listed W', 'listed W W', 'listed W #T', 'listed W >W', 'listed W <<<W', 'listed >&W',
    'C; C', 'C\nC', 'C && C', 'C | C', '(C)', '{ C; }', '! C', 'time C', 'x=W C', '#T\nC',
    'listed <<E\nT\nE\nC', "listed <<'E'\nT\nE\n", 'listed <<-"E"\nT\n\tE\n', 'listed <<\\E; C\nT\nE\n',
    'listed <<E\nW\nE\n', 'listed <<W\nT\nE\n', "listed <<E <<'E'\nW\nE\nT\nE\n",
    'if C; then C; fi', 'for x in W; do C; done', 'case W in W) C;; esac', 'case x in (x) C;; esac',
    'C || C', 'C & C', 'x=W', 'x=(W W)', '[[ Q ]]', '[[ Q ]] && C', '((A))', '[ W W ]', 'test W = W',
    'printf W W', 'listed "$(listed <<\'E\'\nT\nE\nC)"', 'listed $(C <<E\nW\nE\n)', 'case W in\n(W)\nC;& esac',
    'S; U', 'S; U', 'S\nU', 'S && U', 'S; S; U', 'S; C\nU', 'n=1; for x in 1 2; do U; S; done',
    'for n in W W; do U; done', 'for ((n=1; n<3; n++)); do U; C; done',
  ],
  W: [
    'x', '$x', "'T'", "'T'", '"T"', '"W"', "$'T'", '$"W"', 'WW', '\\T', '$(C)', '$(C)', '"$(C)"', '`C`', '<(C)',
    '${x:-W}', '${x#W}', '"${x:-W}"', '${x/W/W}', '${x:W}', '${x[W]}', '$((W))', '$((1+2))', '{W,W}', 'x[W]',
    '"$x"', '$n', '1', '-v', "'x[$(marker)]'", '$((A))', '${x:A}', '${x[A]}', '"${n:+W}"', '"${n%W}"', '${#x}',
    '{W,F}W', '{x@P}', '[n]',
  ],
  A: ['1', '2', 'n', 'n', '$n', '${n}', 'x', 'A+A', 'A - A', '(A)', 'n=A', 'n++', 'A,A', 'A&&A', 'A/0', '$?'],
  Q: ['W', '-f W', '-v W', 'W == W', 'W -eq W', 'W =~ W', 'W =~ (W|T)', 'W < W', '! Q', '(Q)', 'Q || Q', 'Q && Q'],
  S: [
    'n=1', 'n=1', 'n=1', 'n=W', 'n=$((A))', '((n=A))', 'n+=1', 'n=1 listed', 'read n <<<W', 'printf -v n W',
    'unset n', '(S)', '{ S; }', 'C; S', 'C && S', 'C || S', 'S | C', 'S & wait $!', 'if C; then S; fi',
  ],
  U: ['listed $((n))', 'listed $((A))', '((n))', '[[ n -eq 1 ]]', 'listed ${x:n}', 'listed ${x[$n]}', '[ $n ]'],
  T: ['marker', ';marker;', '\nmarker\n', '$(marker)', '`marker`', ' marker ', 'x', 'TT', 'FT', 'TF', 'FTF'],
  F: FRAGMENTS,
};
const LEAVES = {
  C: 'listed x',
  W: 'x',
  T: ';marker;',
  F: ' ',
  A: 'n',
  Q: 'x',
  S: 'n=1',
  U: '((n))',
};

/** Whole numbers below a bound, from a xorshift generator. */
function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
}

function* shellLines(seed, count) {
  const below = randomFrom(seed);
  const pick = (choices) => choices[below(choices.length)];
  const fill = (form, depth) =>
    form.replace(/[CWTFAQSU]/g, (hole) =>
      depth ? fill(pick(FORMS[hole]), depth - 1) : LEAVES[hole],
    );
  const soup = () =>
    `listed ${Array.from({ length: 2 + below(8) }, () => pick(FRAGMENTS)).join('')}`;

  for (let made = 0; made < count; ) {
    const chars = [...(below(6) ? fill('C', 2 + below(3)) : soup())];
    for (let edits = below(2) * below(4); edits > 0; edits--) {
      chars.splice(below(chars.length + 1), below(3) ? 0 : 1, below(6) ? pick(FRAGMENTS) : '');
    }
    const line = chars.join('');
    // A slash or `$0` could turn a redirection's target into an absolute path.
    const staysInFolder = !/[/0]/.test(line) || !line.includes('>');
    const mayMark = /marker|\$\{?[xn]|\(\(|\[\[/.test(line);
    if (line.length > 140 || !mayMark || !staysInFolder) continue;
    made++;
    yield line;
  }
}

module.exports = { shellLines };
