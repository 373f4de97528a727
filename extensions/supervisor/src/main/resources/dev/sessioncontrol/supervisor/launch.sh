# launch.sh TMUX_PROGRAM CHANNEL: the first process of a pane, which turns into the agent.
# The environment and the command come through a tmux buffer, so they are in no file, and the
# launch token is in no argument list.

# The tmux server's environment belongs to whoever started it. Only the pane's own variables stay.
if [ "${3-}" != clean ]; then
  exec /usr/bin/env -i TERM="$TERM" TMUX="$TMUX" TMUX_PANE="$TMUX_PANE" /bin/sh "$0" "$1" "$2" clean
fi

session_control_plan=$(
  "$1" -u wait-for "$2" \; save-buffer -b "$2" - \; delete-buffer -b "$2" \; wait-for -S "$2-taken"
) || exit
eval "$session_control_plan"
