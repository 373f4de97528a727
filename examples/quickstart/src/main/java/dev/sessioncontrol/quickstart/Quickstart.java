package dev.sessioncontrol.quickstart;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Saves, lists, archives and deletes conversations in a temporary native store. */
public final class Quickstart {
  private Quickstart() {}

  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory("session-control-quickstart");
    try {
      run(folder, System.out);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  static void run(Path folder, PrintStream out) {
    NativeStore store = NativeStore.at(folder);
    SessionRef build =
        store.save("build", "Fix the build", List.of(NativeMessage.user("Why is CI red?")));
    SessionRef notes =
        store.save("notes", "Release notes", List.of(NativeMessage.user("Draft the notes.")));
    out.println("Saved 2 conversations in " + folder);

    // LocalSessionControl.create() would find the real conversations of this machine instead.
    try (SessionControl control =
        LocalSessionControl.builder()
            .environment(Map.of())
            .home(HarnessId.SUPERCODE, folder)
            .build()) {
      list(control, out);
      report(control.archive(build), out);
      report(control.delete(notes), out);
      try {
        control.delete(notes);
      } catch (SessionControlException refusal) {
        out.printf(
            "%nRefused a second delete: %s, effect %s%n  %s%n",
            refusal.reason(), refusal.effect(), refusal.getMessage());
      }
      list(control, out);
    }
  }

  private static void list(SessionControl control, PrintStream out) {
    out.printf("%nThe store holds:%n");
    for (SessionRow row :
        control.list(SessionQuery.builder().state(SessionQuery.State.ALL).build()).sessions()) {
      out.printf(
          "  %s  %-8s  %s%n",
          row.ref().id(), row.archived() ? "archived" : "active", row.title().orElse(""));
    }
  }

  private static void report(SessionMutationOutcome outcome, PrintStream out) {
    out.printf("%nRan:   %s%nProof: %s%n", outcome.ran(), outcome.proof());
  }
}
