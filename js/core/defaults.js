// Generated from crates/engine/src/spec by `npm run generate`. Do not edit.

module.exports = {
  "agents": {
    "maxOutput": 30000,
    "maxTimeout": 600000,
    "noPrompts": {
      "GH_PROMPT_DISABLED": "1",
      "GIT_TERMINAL_PROMPT": "0",
      "PIP_NO_INPUT": "1"
    },
    "runOutput": 10000,
    "unattended": {
      "AWS_PAGER": "",
      "EDITOR": "false",
      "GCM_INTERACTIVE": "never",
      "GH_PAGER": "cat",
      "GIT_ASKPASS": "",
      "GIT_EDITOR": "true",
      "GIT_PAGER": "cat",
      "GIT_SEQUENCE_EDITOR": "f() { git config --show-scope sequence.editor | grep -q ^command && eval \"$(git config sequence.editor)\" '\"$@\"'; }; f",
      "GPG_TTY": null,
      "MANPAGER": "cat",
      "PAGER": "cat",
      "PYTHONUNBUFFERED": "1",
      "SSH_ASKPASS_REQUIRE": "never",
      "SUDO_ASKPASS": null,
      "VISUAL": "false"
    },
    "unattendedOnWindows": {
      "MANPAGER": null,
      "PAGER": null
    }
  },
  "maxOutput": 5120,
  "ranges": {
    "fewestCells": 2,
    "mostBytes": 268435456,
    "mostCells": 1000,
    "mostFiles": 64,
    "mostHosts": 10000,
    "mostPatterns": 256,
    "mostSecrets": 10000,
    "shortestSecret": 4
  },
  "timeout": 30000
};
