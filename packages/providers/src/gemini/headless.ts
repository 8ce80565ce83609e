import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import type { Headless } from '../headless.ts';
import { UNTRUSTED } from './failure.ts';
import { hasConversation } from './home.ts';
import { billingFault, environmentIn } from './login.ts';
import { modelArgs } from './models.ts';
import { editAndCheck, NO_PLAN_MODE, policyArgs } from './policy.ts';
import { literal } from './prompt.ts';
import { createReader } from './reader.ts';
import { mayBeTrusted } from './trust.ts';

export const headless: Headless = {
  async prepare({ cli, cwd, dir, intent, models, check, prompt, conversation }) {
    if (!mayBeTrusted(cli, cwd)) throw new UserError(`${UNTRUSTED}.`);
    const fault = billingFault(cli, cwd);
    if (fault) throw new UserError(`Cannot run Gemini CLI here: ${fault}.`);

    // The CLI writes a failed request's whole conversation to TMPDIR, and mounts that folder in its sandbox.
    const tmp = join(dir, 'tmp');
    const policy = join(tmp, 'policy.toml');
    const bypass = intent.permission === 'bypass';
    await mkdir(tmp, { recursive: true, mode: 0o700 });
    await writeFile(policy, bypass ? NO_PLAN_MODE : editAndCheck(check));
    const resumed = conversation && hasConversation(cli.home, conversation) ? conversation : null;
    return {
      argv: [
        cli.binary,
        '--output-format=stream-json',
        `--approval-mode=${bypass ? 'yolo' : 'auto_edit'}`,
        ...policyArgs(cli.home, policy),
        ...modelArgs(intent, models),
        ...(resumed ? [`--resume=${resumed}`] : []),
      ],
      env: { ...environmentIn(cli, cwd), TMPDIR: tmp, NO_BROWSER: 'true' },
      stdin: literal(prompt),
      reader: createReader(intent.tier, resumed),
    };
  },
};
