export const tmuxSession = (id: string): string => `aiq-${id}`;

/** Without both marks tmux matches any session whose name starts the same. */
export const paneTarget = (id: string): string => `=${tmuxSession(id)}:`;

export const NO_TMUX = `tmux is not installed, or not on PATH. Install it with \`${process.platform === 'darwin' ? 'brew install tmux' : 'sudo apt-get install tmux'}\` or your system's equivalent.`;
