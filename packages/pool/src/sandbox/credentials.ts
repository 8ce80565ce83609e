/** Where ssh, the clouds and the code hosts keep a user's credentials. Each provider names its own. */

import { delimiter } from 'node:path';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';

const IN_HOME = `.ssh .gnupg .aws .azure .kube .oci .docker/config.json .netrc .git-credentials .password-store
  .vault-token .terraform.d/credentials.tfrc.json .local/share/keyrings Library/Keychains`.split(/\s+/);

const IN_CONFIG = ['gcloud', 'gh', 'glab-cli', 'doctl', 'git/credentials'];

/** Variables that move such a file or folder. */
const NAMING = `AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG GH_CONFIG_DIR GNUPGHOME
  GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG`.split(/\s+/);

const HOLDING =
  /^(SSH_AUTH_SOCK|(AWS|AZURE|ARM|GOOGLE|GCP|CLOUDSDK|CLOUDFLARE|DIGITALOCEAN|VAULT|GH|GITHUB|GITLAB|ANTHROPIC|CLAUDE_CODE|OPENAI|CODEX|GEMINI)_(\w+_)?(KEY|KEY_ID|TOKEN|SECRET|PASSWORD|CREDENTIALS))$/;

export const credentialPaths = (env: Env): string[] =>
  [
    ...IN_HOME.map((name) => `~/${name}`),
    ...IN_CONFIG.map((name) => `${env.XDG_CONFIG_HOME || '~/.config'}/${name}`),
    ...NAMING.flatMap((name) => env[name]?.split(delimiter).filter((path) => /^~?\/(?!dev\/)/.test(path)) ?? []),
  ].map((path) => expandHome(path, env));

export const credentialVariables = (env: Env): string[] => Object.keys(env).filter((name) => HOLDING.test(name));
