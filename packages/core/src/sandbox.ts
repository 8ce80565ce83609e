/** What `--sandbox` allows, in aiq's own terms. Each provider, and the check, turns it into its own sandbox's settings. */

/** Every path is absolute, has no link in it, and covers all below it. What is not `hidden` can be read. */
export interface Sandbox {
  /** Readable and writable even where it lies in a `hidden` folder. */
  workspace: string;
  /** Where else files may be changed. */
  writable: string[];
  /** Exceptions inside the workspace and `writable`. All of them exist. */
  readOnly: string[];
  /** Neither readable nor writable. */
  hidden: string[];
  /** Names, or `*.` and a name for all below it. */
  hosts: string[];
  /** Variables for the agent's commands, and not for the CLI, its hooks or its servers. */
  env: Record<string, string>;
  /** Variables that hold credentials, which commands do not get. */
  hiddenEnv: string[];
}

/** Whether `path` is `folder` or lies below it. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** Whether hiding `secret` hides `path`. A workspace stays open inside a hidden folder. */
export const hides = (secret: string, path: string, workspace: string): boolean =>
  isWithin(path, secret) && !(isWithin(path, workspace) && isWithin(workspace, secret));

export const writableRoots = ({ workspace, writable }: Pick<Sandbox, 'workspace' | 'writable'>): string[] => [
  workspace,
  ...writable,
];

/** Whether `pattern` allows all that `host` does, which may be a pattern too. */
export const coversHost = (pattern: string, host: string): boolean =>
  pattern === host || (pattern.startsWith('*') && host.endsWith(pattern.slice(1)));

/** Something that the sandbox kept an agent from. */
export interface Denial {
  /** Completes "The agent went on without ...". */
  about: string;
  /** What would allow it, as a sentence. */
  remedy: string;
}

const allowedBy = (key: string, value: string): string =>
  `\`${key} = [${JSON.stringify(value)}]\` under [sandbox] in aiq's config would allow it.`;

export const hostDenial = (host: string): Denial => ({
  about: `access to ${host}`,
  remedy: allowedBy('allow_hosts', host),
});

/** `isGuarded` says that the path is one of git's or a vendor's settings. */
export const writeDenial = (path: string, isGuarded: boolean): Denial => ({
  about: `writing to ${path}`,
  remedy: isGuarded
    ? "The sandbox never allows a change to git's or a vendor's settings."
    : path.startsWith('/')
      ? allowedBy('allow_write', path.replace(/(?<=.)\/[^/]*$/, ''))
      : "`allow_write` under [sandbox] in aiq's config would allow its folder.",
});

export const readDenial = (path: string): Denial => ({
  about: `reading ${path}`,
  remedy:
    "Credentials and aiq's data are always hidden. Other paths are hidden by `deny_read` under [sandbox], or by the CLI's own rules.",
});
