# watch.sh LEASE: reads a pane's output, and removes the launch's lease at the shell's
# command-finished mark, or when the output ends. tmux runs it, so it needs no supervisor to be up.
export LC_ALL=C PATH="/usr/bin:/bin:$PATH"
lease=$1
trap 'rm -f -- "$lease"' EXIT
trap exit HUP INT TERM

esc=$(printf '\033')
begun=
# dd is the one standard tool that hands over what has come without waiting for a line's end.
# Its report, "0+1 records in" or at the end "0+0 records in", follows the data.
while chunk=$(dd bs=16384 count=1 2>&1); do
  text=$begun${chunk%[01]+[01] records in*}
  case $text in *"$esc]133;D"*) exit ;; esac
  if [ "$text" = "$begun" ]; then
    case $chunk in "0+0 records in"*) exit ;; esac
  fi
  begun=
  for start in "$esc" "$esc]" "$esc]1" "$esc]13" "$esc]133" "$esc]133;"; do
    case $text in *"$start") begun=$start ;; esac
  done
done 2>/dev/null
