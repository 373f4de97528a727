package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.RealHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.hermes.HermesAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Listing, and the verbs on stored conversations, against real Hermes. */
class HermesIT {
  @AutoClose private RealHermes hermes;
  private Lab lab;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    hermes = new RealHermes(folder);
    lab = hermes.lab;
  }

  @Test
  void everyStoredVerbWorksThroughTheJarOnARealChat() throws Exception {
    lab.run(hermes.program, "chat", "-Q", "-q", "hello there").succeeded();
    String url = hermes.dashboard().toString();

    JsonNode row = lab.cliJson("list", "--harness", "hermes").at("/sessions/0");
    String id = row.path("id").asText();
    assertThat(hermes.ownListing("default")).containsExactly(id);
    assertThat(row.path("title").asText()).isEqualTo("hello there");
    assertThat(row.path("cwd").asText()).isEqualTo(lab.project.toString());

    lab.cliJson("rename", "hermes", id, "née 日本");
    assertThat(hermes.sql("SELECT title FROM sessions")).containsExactly("née 日本");

    assertThat(reason("archive", "hermes", id)).isEqualTo("NO_DOOR");
    assertThat(reason("reset", "hermes", id, "--yes")).isEqualTo("NO_DOOR");
    lab.environment.put("SESSION_CONTROL_HERMES_TOKEN", "mistaken");
    assertThat(reason("archive", "hermes", id, "--base-url", url)).isEqualTo("UNAUTHORIZED");

    lab.environment.put("SESSION_CONTROL_HERMES_TOKEN", RealHermes.TOKEN);
    lab.cliJson("archive", "hermes", id, "--base-url", url);
    assertThat(hermes.sql("SELECT id FROM sessions WHERE archived")).containsExactly(id);
    lab.cliJson("unarchive", "hermes", id, "--base-url", url);
    assertThat(hermes.ownListing("default")).containsExactly(id);

    Path log = hermes.root.resolve("logs/agent.log");
    assertThat(lab.cliJson("delete", "hermes", id, "--yes").path("notices").toString())
        .contains(Notice.COPY_REMAINS, log.toString());
    assertThat(log).content().contains("hello there");
    assertThat(hermes.sql("SELECT id FROM sessions UNION SELECT id FROM messages")).isEmpty();
  }

  @Test
  void aChainIsOneConversationAndItsBranchAnother() throws Exception {
    hermes.write(
        hermes.root,
        """
        add("A"); db.end_session("A", "compression")
        add("B", parent_session_id="A"); db.end_session("B", "compression")
        add("C", parent_session_id="B")
        add("branch", parent_session_id="A", model_config={"_branched_from": "A"})
        add("helper", parent_session_id="B", model_config={"_delegate_from": "B"})
        """);
    Path files = Files.createDirectories(hermes.root.resolve("sessions"));
    for (String name : List.of("A.jsonl", "helper.json", "request_dump_C_1.json")) {
      Files.writeString(files.resolve(name), "{}");
    }

    try (SessionControl control = hermes.withDashboard().build()) {
      assertThat(listed(control))
          .isEqualTo(hermes.ownListing("default"))
          .containsExactly("branch", "C");
      Lab.failure(Reason.STALE, Effect.NONE, () -> control.archive(ref("A")));

      SessionMutationOutcome archived = control.archive(ref("C"));
      assertThat(archived.affected()).isEmpty();
      assertThat(archived.row()).isEqualTo(control.find(ref("C")));
      assertThat(hermes.sql("SELECT id FROM sessions WHERE archived ORDER BY id"))
          .containsExactly("A", "B", "C");
      control.unarchive(ref("C"));

      assertThat(control.archive(ref("branch")).affected()).containsExactly(ref("C"));
      assertThat(listed(control)).isEqualTo(hermes.ownListing("default")).isEmpty();
      assertThat(control.unarchive(ref("branch")).affected()).containsExactly(ref("C"));

      assertThat(control.delete(ref("C")).affected()).containsExactly(ref("helper"));
      assertThat(hermes.sql("SELECT id FROM sessions")).containsExactly("branch");
      assertThat(files).isEmptyDirectory();
    }
  }

  @Test
  void theStickyProfileRedirectsNothing() throws Exception {
    Path work = hermes.configure(hermes.root.resolve("profiles/work"));
    hermes.write(hermes.root, "add('same')");
    hermes.write(work, "add('same'); db.append_message('same', 'assistant', 'only at work')");
    lab.run(hermes.program, "profile", "use", "work").succeeded();
    SessionRef atWork = SessionRef.of(HarnessId.HERMES, "same", "work");
    Callable<List<String>> workRows =
        () -> Lab.sql(work.resolve("state.db"), "SELECT title, archived FROM sessions");

    try (SessionControl control = hermes.withDashboard().build()) {
      assertThat(control.stream(query()))
          .extracting(SessionRow::ref)
          .containsExactly(atWork, ref("same"));
      assertThat(hermes.resume(control.resumeCommand(ref("same"))))
          .contains("prompt of same")
          .doesNotContain("only at work");
      assertThat(control.transcript(ref("same")).messages())
          .extracting(TranscriptMessage::text)
          .containsExactly("ok", "resumed", "ok", "prompt of same");
      control.rename(ref("same"), "at home");
      control.archive(ref("same"));
      assertThat(hermes.sql("SELECT title, archived FROM sessions")).containsExactly("at home|1");
      control.delete(ref("same"));
      assertThat(workRows.call()).containsExactly("null|0");

      Lab.failure(
          Reason.NOT_FOUND,
          Effect.NONE,
          () -> control.archive(SessionRef.of(HarnessId.HERMES, "same", "absent")));
      control.archive(atWork);
      assertThat(workRows.call()).containsExactly("null|1");

      Files.delete(hermes.root.resolve("active_profile"));
      assertThat(hermes.resume(control.resumeCommand(atWork))).contains("only at work");
    }
    lab.cliJson("delete", "hermes", "same", "--profile", "work", "--yes");
    assertThat(workRows.call()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"elsewhere", ".hermes/inner", ".hermes/inner/profiles/work"})
  void aConfiguredHomeIsTheOneThatChanges(String folder) throws Exception {
    Path home = lab.home.resolve(folder);
    hermes.write(hermes.root, "add('same')");
    hermes.write(home, "add('same')");

    try (SessionControl control = lab.control().home(HarnessId.HERMES, home).build()) {
      control.delete(ref("same"));
    }
    assertThat(Lab.sql(home.resolve("state.db"), "SELECT id FROM sessions")).isEmpty();
    assertThat(hermes.sql("SELECT id FROM sessions")).containsExactly("same");
  }

  @Test
  void idsAndTitlesStayTextAndRefusalsAreHeard() throws Exception {
    hermes.write(hermes.root, "add('-r'); add('other'); db.set_session_title('other', 'taken')");

    try (SessionControl control = lab.control().build()) {
      for (String title : List.of("--profile=work", "--", "chat")) {
        control.rename(ref("-r"), title);
        assertThat(hermes.sql("SELECT title FROM sessions WHERE id = '-r'")).containsExactly(title);
      }
      assertThat(
              Lab.failure(
                  Reason.DOOR_FAILED, Effect.NONE, () -> control.rename(ref("-r"), "taken")))
          .hasMessageContaining("already in use by session other");
      Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(ref("oth")));
      control.delete(ref("-r"));
    }
    assertThat(hermes.sql("SELECT id FROM sessions")).containsExactly("other");
  }

  @Test
  void resumeIsRefusedOnceHermesWouldOpenAChildInstead() throws Exception {
    hermes.write(hermes.root, "add('-parent')");
    try (SessionControl control = lab.control().build()) {
      ResumeCommand earlier = control.resumeCommand(ref("-parent"));
      hermes.write(hermes.root, "add('child', parent_session_id='-parent')");

      Lab.failure(Reason.BLOCKED, Effect.NONE, () -> control.resumeCommand(ref("-parent")));
      assertThat(hermes.resume(earlier)).contains("prompt of child");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDoorThatMovesTheDatabaseAsideProvesNoDelete(boolean leavesAFreshOne) throws Exception {
    hermes.write(hermes.root, "add('target'); add('neighbour')");
    Path door = standIn("mv state.db aside.db" + (leavesAFreshOne ? "; hermes sessions list" : ""));

    try (SessionControl control = lab.control().program(HarnessId.HERMES, door).build()) {
      assertThat(
              Lab.failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(ref("target"))))
          .hasMessageContaining(
              leavesAFreshOne ? "state.db has been replaced" : "state.db is gone");
    }
  }

  @Test
  void anArchiveWaitsForADeleteOfTheSameConversation() throws Exception {
    hermes.write(hermes.root, "add('target')");
    Path door = standIn("touch opened; until [ -e go ]; do sleep 0.05; done; exec hermes \"$@\"");

    try (SessionControl control = hermes.withDashboard().program(HarnessId.HERMES, door).build()) {
      FutureTask<SessionMutationOutcome> delete =
          new FutureTask<>(() -> control.delete(ref("target")));
      new Thread(delete).start();
      Lab.await("the door to open", () -> Files.exists(hermes.root.resolve("opened")));
      hermes.ownListing("default");
      SessionMutation archive =
          SessionMutation.builder(ref("target")).timeout(Duration.ofSeconds(2)).build();

      assertThat(
              Lab.failure(
                  Reason.TIMED_OUT,
                  Effect.NONE,
                  () -> control.mutate(SessionVerb.ARCHIVE, archive)))
          .hasMessageContaining("waiting for another change");

      Files.createFile(hermes.root.resolve("go"));
      assertThat(delete.get().changed()).isTrue();
    }
  }

  @Test
  void resumeCountsWhatHermessStartRemovesAndNoDoorRemovesIt() throws Exception {
    Path work = hermes.configure(hermes.root.resolve("profiles/work"));
    Path settings = work.resolve("config.yaml");
    Files.writeString(settings, Files.readString(settings) + "sessions:\n  auto_prune: true\n");
    hermes.write(
        work,
        "add('open'); add('doomed')\nfor id in 'AB': add(id); db.end_session(id, 'cli_close')");
    Path database = work.resolve("state.db");
    Lab.sql(database, "UPDATE sessions SET started_at = started_at - 91 * 86400");

    try (SessionControl control = lab.control().home(HarnessId.HERMES, work).build()) {
      control.delete(ref("doomed"));
      ResumeCommand resume = control.resumeCommand(ref("open"));

      assertThat(resume.notices())
          .singleElement()
          .asString()
          .contains(Notice.WILL_EXPIRE, "remove 2", "is not among");
      assertThat(control.resumeCommand(ref("A")).notices())
          .singleElement()
          .asString()
          .contains("is among");
      assertThat(hermes.resume(resume)).contains("prompt of open");
      assertThat(Lab.sql(database, "SELECT id FROM sessions")).containsExactly("open");
    }
  }

  @Test
  void aProbeGivesTheVersionAndLeavesTheHomeAlone() {
    try (SessionControl control = lab.control().adapters(new HermesAdapter()).build()) {
      assertThat(control.harnesses().get(0).version()).contains(RealHermes.VERSION);
    }
    assertThat(hermes.root.toFile().list()).containsExactly("config.yaml");
    assertThat(lab.home.toFile().list()).containsExactlyInAnyOrder(".hermes", "project");
  }

  /** Returns a program that runs a script in the home, and leaves its version to Hermes. */
  private Path standIn(String script) throws IOException {
    return Files.setPosixFilePermissions(
        Files.writeString(
            lab.home.resolve("stand-in"),
            "#!/bin/sh\n[ \"$1\" = acp ] && exec hermes \"$@\"\n" + script + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  private String reason(String... arguments) throws Exception {
    return lab.cli(Stream.concat(Stream.of("--json"), Stream.of(arguments)).toArray(String[]::new))
        .json()
        .at("/error/reason")
        .asText();
  }

  private static SessionQuery query() {
    return SessionQuery.builder().harnesses(HarnessId.HERMES).build();
  }

  private static List<String> listed(SessionControl control) {
    return control.stream(query()).map(row -> row.ref().id()).toList();
  }
}
