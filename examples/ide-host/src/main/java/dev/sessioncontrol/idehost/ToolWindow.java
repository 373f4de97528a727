package dev.sessioncontrol.idehost;

import java.util.Map;
import javax.swing.JComponent;

/** The host's extension point, and the only class that it shares with a plugin. */
public interface ToolWindow {
  /** Called first, on a background thread, with the environment of the user's shell. */
  void start(Map<String, String> environment);

  /** Called once, on the event thread. */
  JComponent createView();

  /** Called last, on a background thread. Nothing of the plugin may be left running after it. */
  void dispose();
}
