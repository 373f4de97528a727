package com.example.app;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import java.util.Map;

/** Reads the conversations of a throw-away home, then deletes one and brings it back. */
public final class Main {
  private Main() {}

  /** Takes the home, and the id of a conversation in its native store. */
  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("Usage: modular HOME_FOLDER ID");
      System.exit(2);
    }
    try (SessionControl control =
        LocalSessionControl.builder().environment(Map.of("HOME", args[0])).build()) {
      control.stream(SessionQuery.builder().build())
          .map(row -> control.transcript(row.ref()).messages().get(0).text())
          .forEach(System.out::println);

      SessionRef ref = SessionRef.of(HarnessId.SUPERCODE, args[1]);
      SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
      SessionBackup backup = control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();
      System.out.println("deleted: " + control.find(ref).isEmpty());
      System.out.println("restored: " + control.restore(backup).proof());
    }
  }
}
