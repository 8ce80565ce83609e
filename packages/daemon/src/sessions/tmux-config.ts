/** The settings of aiq's own tmux server. With -q, a version that lacks an option skips it. */
export const TMUX_CONFIG = String.raw`
set -g remain-on-exit on
set -gq remain-on-exit-format ''
set-hook -g pane-died 'run-shell -b "\"\$AIQ_HOOKS/pane-died.sh\" #{@aiq_launch}"'
set -g default-shell /bin/sh
set -g update-environment ''

# The agent should look and feel as it does outside. macOS has no terminfo entry for tmux.
set -g default-terminal ${process.platform === 'darwin' ? 'screen-256color' : 'tmux-256color'}
set -g mouse on
set -g history-limit 50000
set -g focus-events on
set -g set-clipboard on
set -g set-titles on
set -g set-titles-string '#{pane_title}'
set -gq allow-passthrough on
set -s escape-time 10
set -s extended-keys on
set -as terminal-features 'xterm*:extkeys,tmux*:extkeys,screen*:extkeys'
# Whatever the pane's keyboard mode, Ctrl-J is a new line in the prompt.
bind -n S-Enter send-keys C-j

set -g automatic-rename off
set -g status-interval 0
set -g status-style 'bg=colour236,fg=colour250'
set -g status-format[0] '#[align=left] #{@aiq_status}#[align=right]#[fg=colour244] Ctrl-b d detaches '
`;
