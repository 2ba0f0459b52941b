const assert = require('node:assert/strict');
const { createSession, sandboxSpawn } = require('../..');
const { scratch } = require('./scratch');
const { PATIENCE } = require('./wait');

/** A job that is stopped when the test ends. */
function startJob(t, command, options) {
  const job = sandboxSpawn(command, options);
  t.after(() => job.stop().catch(() => {}));
  return job;
}

/** A session in a scratch folder, which is closed when the test ends. */
function startSession(t, options) {
  let session;
  t.after(() => session.close());
  const folder = scratch(t);
  session = createSession({ cwd: folder, ...options });
  return { session, folder };
}

/** The reading in which `until` turns up. */
async function readUntil(job, until) {
  const reading = await job.read({ wait: PATIENCE, until });
  assert.match(reading.stdout + reading.stderr, until);
  return reading;
}

/** The reading at which the job waits for input. */
async function readPrompt(job) {
  const reading = await job.read({ wait: PATIENCE });
  assert.equal(reading.waitingForInput, true, JSON.stringify(reading));
  return reading;
}

module.exports = { readPrompt, readUntil, startJob, startSession };
