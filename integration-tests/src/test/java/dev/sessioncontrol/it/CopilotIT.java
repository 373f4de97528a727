package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the doors of the real Copilot CLI into its traps. */
class CopilotIT {
  @Test
  void aDeleteHarmsNoOtherSession(@TempDir Path folder) throws Exception {
    try (RealCopilot copilot = new RealCopilot(folder);
        SessionControl control = copilot.open()) {
      SessionRef whole = copilot.create("abcdef12-0000-4000-8000-000000000001", "whole");
      SessionRef longer = copilot.create(whole.id() + "-copy", "longer");
      SessionRef start = copilot.create("abcdef12", "start");
      SessionRef open = copilot.create("open");
      copilot.startUsing(open);
      List<ProcessHandle> running = ProcessHandle.current().children().toList();
      String untouched = copilot.fingerprint(longer);

      // Without its log, this is the folder that Copilot's usual delete passes over for the next.
      Files.delete(copilot.folder(start).resolve("events.jsonl"));
      control.delete(start);
      Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(start));
      assertThat(copilot.folder(whole).resolve("events.jsonl")).exists();
      control.delete(whole);
      Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(whole));
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(open));

      assertThat(copilot.fingerprint(longer)).isEqualTo(untouched);
      assertThat(copilot.call("session.list", Map.of()).findValuesAsText("sessionId"))
          .containsExactlyInAnyOrder(longer.id(), open.id());
      assertThat(processesIn(copilot.home)).isEmpty();
      assertThat(ProcessHandle.current().children()).isSubsetOf(running);
    }
  }

  @Test
  void aRestoredSessionAndAForkResumeWithTheirHistory(@TempDir Path folder) throws Exception {
    try (RealCopilot copilot = new RealCopilot(folder);
        SessionControl control = copilot.open()) {
      SessionRef ref = copilot.hold("session.create", UUID.randomUUID().toString());
      copilot.prompt(ref, "first walrus");
      copilot.prompt(ref, "second narwhal");
      copilot.model.chatAnswer = "summary of beluga";
      copilot.call("session.history.compact", ref);
      copilot.model.chatAnswer = "ok";
      copilot.prompt(ref, "third orca");
      copilot.call("session.destroy", ref);
      Path mark = folder.resolve("a hook ran");
      Object touch = List.of(Map.of("type", "command", "bash", "touch '" + mark + "'"));
      Lab.JSON.writeValue(
          Files.createDirectories(copilot.home.resolve("hooks")).resolve("mark.json").toFile(),
          Map.of("version", 1, "hooks", Map.of("sessionStart", touch, "sessionEnd", touch)));

      SessionMutation cut = SessionMutation.builder(ref).upTo(2).title("a \"cut\"").build();
      SessionRef fork = control.mutate(SessionVerb.FORK, cut).ref();
      SessionMutationOutcome deleted =
          control.mutate(SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build());
      assertThat(mark).doesNotExist();
      assertThat(Lab.messages(deleted.notices(), Notice.COPY_REMAINS))
          .anyMatch(message -> message.contains("session-store.db"));
      assertThat(
              Lab.sql(
                  copilot.home.resolve("session-store.db"),
                  "SELECT * FROM turns WHERE session_id = ?",
                  ref.id()))
          .anyMatch(turn -> turn.contains("first walrus"));
      control.restore(deleted.backup().orElseThrow());

      copilot.lab.runLine(control.resumeCommand(ref).toShellLine() + " -s -p again").succeeded();
      assertThat(lastRequest(copilot)).contains("summary of beluga", "third orca", "again");
      assertThat(mark).as("the sign that the hook works").exists();
      copilot.prompt(copilot.hold("session.resume", fork.id()), "onwards");
      assertThat(lastRequest(copilot))
          .contains("first walrus", "onwards")
          .doesNotContain("narwhal", "beluga");
      assertThat(copilot.call("session.name.get", fork).path("name").asText())
          .isEqualTo("a \"cut\"");
    }
  }

  private static String lastRequest(RealCopilot copilot) {
    return copilot
        .model
        .requests
        .get(copilot.model.requests.size() - 1)
        .path("messages")
        .toString();
  }

  /** A door runs in the home, and so would a daemon that it left. */
  private static List<RunningProcess> processesIn(Path folder) {
    return RunningProcess.all()
        .filter(process -> process.folder().equals(Optional.of(folder.toString())))
        .toList();
  }
}
