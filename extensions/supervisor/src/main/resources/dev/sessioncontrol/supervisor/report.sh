# report.sh AGENT [EVENT]: sends the JSON on standard input to a hook listener. Needs curl.
# It prints nothing and always succeeds, so that it never steers or stops the agent.
exec >/dev/null 2>&1
payload=$(cat)
[ -n "${SESSION_CONTROL_LAUNCH_TOKEN-}" ] || exit 0

for listener in "$SESSION_CONTROL_SUPERVISOR_DIR"/listeners/v1-*; do
  address=${listener##*/v1-}
  # A dead listener's port may be somebody else's by now.
  kill -0 "${address%-*}" || continue
  # printf is built into the shell, so the token is in no argument list.
  printf 'X-Session-Control-Launch-Token: %s\n' "$SESSION_CONTROL_LAUNCH_TOKEN" | {
    printf '{"pane_key":"%s","event":"%s","payload":%s}' \
      "$SESSION_CONTROL_PANE_KEY" "${2-}" "${payload:-null}" |
      curl -q --silent --noproxy '*' --max-time 10 --header @/dev/fd/3 --header 'Expect:' \
        --header 'Content-Type: application/json' --data-binary @- \
        "http://127.0.0.1:${address#*-}/hook/$1"
  } 3<&0
  # Only when no connection was made is it certain that the next listener will not repeat the event.
  [ $? = 7 ] || break
done
exit 0
