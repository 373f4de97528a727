package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import java.util.Map;

/** Prints the newest row's size and its first page of messages, in a JVM of its own. */
public final class ClaudeFirstPage {
  private ClaudeFirstPage() {}

  /** Takes the user's home. */
  public static void main(String[] args) {
    try (SessionControl control =
        LocalSessionControl.builder().environment(Map.of("HOME", args[0])).build()) {
      SessionQuery query = SessionQuery.builder().harnesses(HarnessId.CLAUDE_CODE).build();
      SessionRow row = control.list(query).sessions().get(0);
      System.out.println(row.title().orElseThrow() + " " + row.sizeBytes().orElseThrow());
      control
          .transcript(row.ref(), null, 20)
          .messages()
          .forEach(message -> System.out.println(message.text()));
    }
  }
}
