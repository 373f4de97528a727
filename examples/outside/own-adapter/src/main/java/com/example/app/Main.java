package com.example.app;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Lists, reads and changes the conversations of three harnesses, all in a throw-away home. */
public final class Main {
  private Main() {}

  /** Takes an empty folder, and the path of {@code bin/notes}. */
  public static void main(String[] args) throws IOException, SQLException {
    if (args.length != 2) {
      System.err.println("Usage: own-adapter EMPTY_FOLDER NOTES_COMMAND");
      System.exit(2);
    }
    Path home = Path.of(args[0]).toAbsolutePath();
    SessionRef own = SampleStores.nativeStore(home);
    SessionRef note = SampleStores.notes(home);
    SampleStores.codex(home);

    // No adapter is named here: all of them, Notes too, are found on the class path.
    try (SessionControl control =
        LocalSessionControl.builder()
            .environment(Map.of("HOME", home.toString(), "PATH", "/usr/bin:/bin"))
            .program(note.harness(), Path.of(args[1]).toAbsolutePath())
            .build()) {
      SessionPage page = control.list(SessionQuery.builder().build());
      page.problems().forEach(System.err::println);
      for (SessionRow row : page.sessions()) {
        String newest = control.transcript(row.ref()).messages().get(0).text();
        System.out.println(row.ref().harness() + ": " + row.title().orElse("") + ": " + newest);
      }
      for (SessionRef ref : List.of(own, note)) {
        System.out.println(ref.harness() + " archived: " + control.archive(ref).proof());
      }
    }
  }
}
