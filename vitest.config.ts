import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: [{ find: /^@aiq\/([^/]+)\/(.+)$/, replacement: `${import.meta.dirname}/packages/$1/src/$2.ts` }] },
  test: {
    projects: [
      { extends: true, test: { name: 'unit', include: ['packages/*/src/**/*.test.ts'], testTimeout: 60_000 } },
      {
        extends: true,
        // The tests of processes again, with ps in place of /proc, as on macOS.
        test: {
          name: 'ps',
          include: ['packages/os/src/*process*.test.ts', 'packages/workspace/src/check.test.ts'],
          setupFiles: ['packages/os/src/fixtures/through-ps.ts'],
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        // The real CLIs mostly wait, so a few files share the cores well.
        test: { name: 'e2e', include: ['test/**/*.test.ts'], testTimeout: 150_000, hookTimeout: 60_000 },
      },
    ],
    maxWorkers: 4,
  },
});
