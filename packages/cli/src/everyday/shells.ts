export const SHELLS = ['zsh', 'bash', 'fish'] as const;
export type Shell = (typeof SHELLS)[number];

/** The line that loads aiq's set-up, and where it goes. */
export const START_UP: Record<Shell, { file: string; line: string }> = {
  zsh: { file: '~/.zshrc', line: 'eval "$(aiq shell-init zsh)"' },
  bash: { file: '~/.bashrc', line: 'eval "$(aiq shell-init bash)"' },
  fish: { file: '~/.config/fish/config.fish', line: 'aiq shell-init fish | source' },
};
