package dev.sessioncontrol.supervisor.internal;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The names of the variables that a launch sets. The shipped scripts read them too. */
public final class Variables {
  public static final String TERMINAL = "SESSION_CONTROL_TERMINAL_ID";
  public static final String PANE_KEY = "SESSION_CONTROL_PANE_KEY";
  public static final String TOKEN = "SESSION_CONTROL_LAUNCH_TOKEN";
  static final String STATE_FOLDER = "SESSION_CONTROL_SUPERVISOR_DIR";

  private static final Pattern NOT_PASSED_ON =
      Pattern.compile(
          "SESSION_CONTROL_(.*_)?TOKEN|" + TERMINAL + "|" + PANE_KEY + "|TMUX|TMUX_PANE");

  private Variables() {}

  /** Leaves out this library's tokens, which no agent is to inherit, and the caller's own pane. */
  static Map<String, String> forChildren(Map<String, String> environment) {
    Map<String, String> kept = new TreeMap<>(environment);
    kept.keySet().removeIf(name -> NOT_PASSED_ON.matcher(name).matches());
    return kept;
  }
}
