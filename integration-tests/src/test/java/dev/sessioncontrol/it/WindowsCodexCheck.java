package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor.Kind;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The verbs and the launcher on a Windows JDK, against the Windows build of Codex, in folders whose
 * names are hard there. {@code .ci/check-windows} runs it under Wine.
 */
class WindowsCodexCheck {
  private static final String TITLE = "--née \"x\" & 100% 日本";

  @TempDir Path folder;
  @AutoClose private RealCodex codex;
  private Lab lab;

  @BeforeEach
  void install() throws IOException {
    codex = new RealCodex(folder.resolve("R&D é 日本"), RealCodex.CURRENT);
    lab = codex.lab;
    // Codex asks Windows for the profile, and would miss the throw-away one.
    lab.environment.put("CODEX_HOME", codex.home.toString());
    // If Codex has to write this itself, it unlocks the file twice, which Wine takes for an error.
    Files.writeString(codex.home.resolve("installation_id"), UUID.randomUUID().toString());
  }

  /** Leaves only a batch file on the PATH, with a script for Git Bash beside it, as npm does. */
  private Path installShim(String folderName) throws IOException {
    Path bin = Files.createDirectories(folder.resolve(folderName));
    Files.writeString(bin.resolve("codex"), "#!/bin/sh\nexit 1\n");
    lab.environment.put("REAL_CODEX", codex.program.toString());
    lab.environment.put("PATH", bin.toString());
    return Files.writeString(bin.resolve("codex.cmd"), "@echo off\r\n\"%REAL_CODEX%\" %*\r\n");
  }

  /** Opens a control that has to find the store in the profile, and to tell Codex of it. */
  private SessionControl open() {
    Map<String, String> variables = new HashMap<>(lab.environment);
    variables.remove("CODEX_HOME", codex.home.toString());
    return lab.control().environment(variables).build();
  }

  private List<SessionRef> create(String... prompts) throws IOException {
    List<SessionRef> threads = new ArrayList<>();
    try (CodexClient client = codex.client()) {
      for (String prompt : prompts) {
        threads.add(RealCodex.ref(client.start(lab.project, prompt)));
      }
    }
    return threads;
  }

  private static List<SessionRef> listed(SessionControl control, SessionQuery.Builder query) {
    SessionPage page = control.list(query.build());
    assertThat(page.problems()).isEmpty();
    return page.sessions().stream().map(SessionRow::ref).toList();
  }

  /** Returns the messages, newest first. */
  private static List<String> texts(SessionControl control, SessionRef thread) {
    return control.transcript(thread).messages().stream().map(message -> message.text()).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"codex.exe", "codex.cmd"})
  void codexAgreesAfterEveryVerb(String program) throws Exception {
    List<SessionRef> all = create("déjà 日本", "second", "third");
    SessionRef thread = all.get(0);
    List<SessionRef> others = all.subList(1, 3);
    if (program.endsWith(".cmd")) {
      installShim("npm é 日本");
    }
    try (SessionControl control = open()) {
      Path shouted = Path.of(lab.project.toString().toUpperCase(Locale.ROOT));
      assertThat(listed(control, SessionQuery.builder().cwd(shouted)))
          .containsExactlyInAnyOrderElementsOf(all);
      assertThat(listed(control, SessionQuery.builder().cwd(lab.home))).isEmpty();
      assertThat(texts(control, thread)).containsExactly("ok", "déjà 日本");
      assertThat(Path.of(control.resumeCommand(thread).program())).hasFileName(program);

      assertThat(control.rename(thread, TITLE).door().kind()).isEqualTo(Kind.RPC);
      assertThat(control.archive(thread).door().kind()).isEqualTo(Kind.CLI);
      assertThat(codex.ownListing(true)).isEqualTo(Map.of(thread, TITLE));
      control.unarchive(thread);
      assertThat(codex.stored(thread)).isEqualTo(Stored.ACTIVE);

      assertThat(
              control.mutateAll(
                  SessionVerb.ARCHIVE, others.stream().map(SessionMutation::of).toList()))
          .extracting(result -> result.orElseThrow().ref())
          .isEqualTo(others);
      assertThat(codex.ownListing(true)).containsOnlyKeys(others);

      SessionMutation trash = SessionMutation.builder(thread).keepBackup(true).build();
      SessionBackup backup = control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();
      assertThat(codex.stored(thread)).isEqualTo(Stored.ABSENT);
      control.restore(backup);
      codex.addTurn(thread, "again", "yes");
      assertThat(codex.model.requests.get(codex.model.requests.size() - 1).toString())
          .contains("déjà 日本", "again");

      SessionRef fork = control.fork(thread).ref();
      assertThat(texts(control, fork)).containsExactly("yes", "again", "ok", "déjà 日本");
      assertThat(codex.ownListing(false))
          .containsOnlyKeys(thread, fork)
          .containsEntry(thread, TITLE);

      control.delete(fork);
      control.delete(thread);
      assertThat(codex.ownListing(false)).isEmpty();
      assertThat(codex.ownListing(true)).containsOnlyKeys(others);
    }
  }

  /** Windows does not tell who holds a lock, so here only Codex can refuse. Its server says why. */
  @Test
  void aThreadThatIsInUseIsNotDeleted() throws Exception {
    SessionRef thread = codex.create("hello");
    codex.startUsing(thread);

    try (SessionControl control = open()) {
      Lab.failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(thread));
    }
    try (SessionControl control = lab.control().preferredDoor(HarnessId.CODEX, Kind.RPC).build()) {
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(thread));
    }
    assertThat(codex.stored(thread)).isEqualTo(Stored.ACTIVE);
  }

  @Test
  void theStoreIsFoundByTheProfileAndOnAShare() throws Exception {
    SessionRef thread = codex.create("hello");
    lab.environment.put("HOME", Files.createDirectory(folder.resolve("elsewhere")).toString());
    try (SessionControl control = open()) {
      assertThat(listed(control, SessionQuery.builder())).containsExactly(thread);
    }

    // Only the database has this name.
    lab.environment.put("CODEX_HOME", "\\\\localhost\\" + codex.home.toString().replace(':', '$'));
    Lab.sql(codex.index(), "UPDATE threads SET name = 'From the index'");
    try (SessionControl control = open()) {
      assertThat(listed(control, SessionQuery.builder())).containsExactly(thread);
      assertThat(control.find(thread).flatMap(SessionRow::title)).contains("From the index");
    }
  }

  @Test
  void aShimWhosePathCmdWouldActOnIsNotStarted() throws Exception {
    SessionRef thread = codex.create("hello");
    installShim("R&D");

    try (SessionControl control = open()) {
      assertThat(Lab.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.archive(thread)))
          .hasMessageContaining("is a batch file");
    }
    assertThat(codex.stored(thread)).isEqualTo(Stored.ACTIVE);
  }

  @Test
  void theLauncherRunsTheTool() throws Exception {
    SessionRef thread = codex.create("déjà 日本");
    Path launcher = Path.of(System.getProperty("cli.dist"), "bin", "session-control.cmd");
    Path local = folder.resolve("local");
    lab.environment.put("JAVA_HOME", System.getProperty("java.home"));
    lab.environment.put("LOCALAPPDATA", local.toString());
    // Wine's cmd names a temporary file there, and does not quote it.
    lab.environment.put("TEMP", folder.toString());

    assertThat(lab.run(launcher, "list", "--json").succeeded().json().findValuesAsText("title"))
        .containsExactly("déjà 日本");
    try (Stream<Path> files = Files.walk(local)) {
      assertThat(files).anyMatch(file -> file.endsWith("ready/classes.jsa"));
    }

    assertThat(lab.run(launcher, "rename", "codex", thread.id(), "New é 日本"))
        .returns(2, Lab.Run::exitCode)
        .extracting(Lab.Run::err, InstanceOfAssertFactories.STRING)
        .contains("code page");
    lab.run(launcher, "rename", "codex", thread.id(), "New é & more", "--timeout", "3m")
        .succeeded();
    lab.run(launcher, "archive", "codex", thread.id(), "--timeout", "3m").succeeded();
    assertThat(codex.ownListing(true)).isEqualTo(Map.of(thread, "New é & more"));
    lab.run(launcher, "unarchive", "codex", thread.id(), "--timeout", "3m").succeeded();

    assertThat(lab.run(launcher, "resume", "codex", thread.id(), "--print").succeeded().out())
        .contains("cd -LiteralPath '", "& '" + codex.program + "' 'resume'");
    assertThat(lab.run(launcher, "terminals", "list").succeeded().err()).doesNotContain("HOME");
  }
}
