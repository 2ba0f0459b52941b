// Generated from crates/engine/src/spec by `npm run generate`. Do not edit.

module.exports = { timeout: 30000, maxOutput: 5120 };
