packages:
  - packages/*
strictDepBuilds: true
allowBuilds:
  "@anthropic-ai/claude-code": true
  "@github/keytar": false
  better-sqlite3: true
  esbuild: false
  node-pty: false
overrides:
  # Version 13 crashes on Node 20, and pnpm would pick it there.
  better-sqlite3: 12.11.1
