// Redaction as plain JavaScript would do it: one regex pass for each documented form. It knows far
// fewer secrets than the addon, and nothing of escape sequences or of source code.

const MASK = '[REDACTED]';

/** @type {[RegExp, string][]} */
const PASSES = [
  [/ghp_\w{3,}/g, `ghp_${MASK}`],
  [/github_pat_\w{3,}/g, `github_pat_${MASK}`],
  [/ya29\.[\w.-]{3,}/g, `ya29.${MASK}`],
  [/AKIA[A-Z\d]{16}/g, `AKIA${MASK}`],
  [/(bearer +)[\w.~+/=-]+/gi, `$1${MASK}`],
  [/(:\/\/[^\s:/@]*:)[^\s@]+@/g, `$1${MASK}@`],
  [/:[^\s:/@[]+@(?=\w)/g, `:${MASK}@`],
  [/(passw(?:or)?d=)[^\s"']+/gi, `$1${MASK}`],
  [/(password += +)[^\s"']+/gi, `$1${MASK}`],
  [/(secret=)[^\s"']+/gi, `$1${MASK}`],
  [/(api_key=)[^\s"']+/gi, `$1${MASK}`],
  [/-{3,} ?BEGIN [A-Z ]*PRIVATE KEY[^-]*-+[^-]+-+ ?END [A-Z ]+-+/g, MASK],
  [/^-{3,} ?BEGIN [A-Z ]*PRIVATE KEY ?-+/gm, MASK],
];

/** @param {string} text */
const redactWithRegexes = (text) =>
  PASSES.reduce((result, [pattern, mask]) => result.replace(pattern, mask), text);

module.exports = { redactWithRegexes };
