'use strict';

// The MCP SDK is an optional peer, so that those who only run commands need not install it.

const fs = require('node:fs');
const path = require('node:path');
const { locateBinaries } = require('../core/platform.js');

const SDK = '@modelcontextprotocol/server';

/** @param {string} folder */
function quote(folder) {
  if (/^[\w./:\\-]+$/.test(folder)) return folder;
  return process.platform === 'win32' ? `"${folder}"` : `'${folder.replaceAll("'", "'\\''")}'`;
}

/**
 * The command that puts the SDK where this copy of the package will find it, from any directory.
 * @param {string} root This package's folder.
 */
function installCommand(root) {
  const [project, inside] = root.split(`${path.sep}node_modules${path.sep}`);
  if (inside === undefined) {
    return `npm install --prefix ${quote(root)} --include=dev --ignore-scripts --no-save ${SDK}`;
  }
  if (inside.startsWith('.pnpm')) return `pnpm add --dir ${quote(project)} ${SDK}`;
  // A project has a manifest, and so has the folder that npx makes. npm's global folder has none.
  if (fs.existsSync(path.join(project, 'package.json'))) {
    return `npm install --prefix ${quote(project)} ${SDK}`;
  }
  const prefix = process.platform === 'win32' ? project : path.dirname(project);
  return `npm install --global --prefix ${quote(prefix)} ${SDK}`;
}

function loadSdk() {
  try {
    require.resolve(SDK);
  } catch {
    throw new Error(
      `mcp needs the MCP SDK. Install it with: ${installCommand(locateBinaries().root)}`,
    );
  }
  return {
    ...require('@modelcontextprotocol/server'),
    ...require('@modelcontextprotocol/server/stdio'),
  };
}

module.exports = { loadSdk };
