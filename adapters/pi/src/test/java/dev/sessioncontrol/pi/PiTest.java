package dev.sessioncontrol.pi;

import static dev.sessioncontrol.pi.FakePi.START;
import static dev.sessioncontrol.pi.FakePi.header;
import static dev.sessioncontrol.pi.FakePi.message;
import static dev.sessioncontrol.pi.FakePi.name;
import static dev.sessioncontrol.pi.FakePi.ref;
import static dev.sessioncontrol.pi.FakePi.turn;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PiTest {
  @AutoClose private FakePi pi;
  private SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    pi = new FakePi(folder);
    control = pi.open();
  }

  @AfterEach
  void close() {
    control.close();
  }

  @Test
  void aRowHasWhatPisPickerShows() throws IOException {
    Path file = pi.write("a", turn("first\nprompt") + message(3, 2, "toolResult", "later"));

    assertThat(list().sessions())
        .containsExactly(
            SessionRow.builder(ref("a"), START.plusSeconds(2))
                .title("first prompt")
                .cwd("/work")
                .createdAt(START)
                .sizeBytes(Files.size(file))
                .build());
  }

  @Test
  void theLastNameWinsAndAnEmptyOneClearsIt() throws IOException {
    pi.write(
        "a", turn("prompt") + name("old") + name("new") + message(3, 2, "user", "session_info"));
    assertThat(title("a")).isEqualTo("new");

    pi.append("a", name(""));
    assertThat(title("a")).isEqualTo("prompt");
  }

  @Test
  void aNameIsFoundWhereverABlockEnds() throws IOException {
    for (int padding = 65_490; padding < 65_540; padding++) {
      pi.write("s" + padding, turn("prompt") + name("named") + " ".repeat(padding) + "\n");
      assertThat(title("s" + padding)).isEqualTo("named");
    }
  }

  @Test
  void aFileReadsTheSameHoweverItWasSaved() throws IOException {
    String clean = header("a", "/work") + turn("prompt");
    Path file = pi.write("a", turn("prompt"));
    SessionRow expected = list().sessions().get(0).toBuilder().sizeBytes(null).build();
    for (byte[] saved :
        List.of(
            ("\uFEFF" + clean).getBytes(UTF_8),
            clean.replace("\n", "\r\n").getBytes(UTF_8),
            clean.strip().getBytes(UTF_8),
            (clean + "{\"type\":\"session_info\",\"name\":\"ha").getBytes(UTF_8),
            (clean + message(3, 2, "toolResult", "x".repeat(5_000_000))).getBytes(UTF_8),
            (clean + message(3, 2, "toolResult", "ÿþ")).getBytes(ISO_8859_1),
            clean
                .replaceAll("\"(id|parentId)\":(\"e\\d\"|null),|\"version\":3,", "")
                .getBytes(UTF_8))) {
      Files.write(file, saved);

      assertThat(list().problems()).isEmpty();
      assertThat(list().sessions())
          .map(row -> row.toBuilder().sizeBytes(null).build())
          .containsExactly(expected);
      assertThat(texts("a", 20)).containsExactly("ok", "prompt");
    }
  }

  @Test
  void whatIsNoSessionIsNamedOrPassedOver() throws IOException {
    Path project = pi.write("a", turn("prompt")).getParent();
    Files.writeString(pi.file("empty"), "");
    Files.writeString(project.resolve("stray.jsonl"), "{}\n");
    Files.writeString(project.resolve("notes.txt"), "hello");
    Files.writeString(pi.sessions.resolve(".DS_Store"), "");
    boolean loops = Links.tryToCreate(pi.sessions.resolve("loop"), Path.of("loop"));
    Links.tryToCreate(pi.sessions.resolve("same"), project);

    assertThat(list().sessions()).map(SessionRow::ref).containsExactly(ref("a"));
    assertThat(list().problems())
        .map(SessionProblem::message)
        .hasSize(loops ? 3 : 2)
        .anySatisfy(problem -> assertThat(problem).contains("_empty.jsonl: it is empty"))
        .anySatisfy(problem -> assertThat(problem).contains("stray.jsonl", "header"))
        .filteredOn(problem -> problem.contains("loop"))
        .hasSize(loops ? 1 : 0);
    assertThat(control.find(ref("b"))).isEmpty();
    failure(Reason.STORE_UNREADABLE, () -> control.find(ref("empty")));
  }

  @Test
  void theHeaderAndNotTheFilesNameGivesTheIdAndTheFolder() throws IOException {
    Path file = pi.write("a", "").resolveSibling("kept.jsonl");
    Files.writeString(file, header("my-id", "/my work/a-b/日本") + turn("prompt"));

    ResumeCommand resume = control.resumeCommand(ref("my-id"));

    assertThat(resume.cwd()).contains("/my work/a-b/日本");
    assertThat(resume.arguments()).containsExactly("--session", file.toString());
    assertThat(resume.environment()).isEmpty();
  }

  @Test
  void theTranscriptFollowsTheLastBranchAcrossPages() throws IOException {
    pi.write(
        "a",
        turn("one")
            + message(3, 2, "user", "abandoned")
            + message(4, 3, "assistant", "abandoned too")
            + message(5, 2, "custom", "injected")
            + message(6, 5, "user", "two")
            + message(7, 6, "toolResult", "output")
            + message(8, 7, "assistant", "done"));

    for (int limit : List.of(1, 2, 20)) {
      assertThat(texts("a", limit)).containsExactly("done", "two", "ok", "one");
    }
  }

  @Test
  void aLongMessageComesWhole() throws IOException {
    String prompt = "é".repeat(100_000);
    pi.write("a", turn(prompt));

    assertThat(texts("a", 20)).containsExactly("ok", prompt);
  }

  @Test
  void twoFilesWithOneIdAreListedOnceAndNeitherIsRenamed() throws IOException {
    Path older = pi.write("a", turn("older"));
    Files.writeString(
        older.resolveSibling("a copy.jsonl"),
        header("a", "/work") + message(9, 0, "user", "newer"));

    assertThat(list().sessions()).containsExactly(control.find(ref("a")).orElseThrow());
    assertThat(title("a")).isEqualTo("newer");
    assertThat(list().problems().get(0).message()).contains(older + " is not listed");
    failure(Reason.BLOCKED, () -> control.rename(ref("a"), "new"));
  }

  @Test
  void aFileWithAnUnfinishedLineIsNotHandedToPi() throws IOException {
    String content = Files.readString(pi.write("a", turn("prompt").strip()));

    failure(Reason.BLOCKED, () -> control.rename(ref("a"), "new"));
    assertThat(pi.file("a")).hasContent(content);
  }

  @Test
  void nothingIsSentToAPiThatOpenedAnotherSession() throws IOException {
    Path file = Files.writeString(pi.write("other", ""), header("a", "/work") + turn("prompt"));

    failure(Reason.STALE, () -> control.rename(ref("a"), "new"));
    assertThat(file).content().doesNotContain("session_info");
  }

  @Test
  void aNameThatEqualsTheFirstPromptIsStillStored() throws IOException {
    pi.write("a", turn("prompt"));

    assertThat(control.rename(ref("a"), "prompt").changed()).isTrue();
  }

  @Test
  void aFlatFolderComesFromTheVariableOrElseTheSettings() throws IOException {
    pi.write("usual", turn("prompt"));
    for (String id : List.of("setting", "variable")) {
      Files.writeString(
          Files.createDirectory(pi.home.resolve(id)).resolve("s.jsonl"), header(id, "/work"));
    }
    Files.writeString(
        pi.sessions.resolveSibling("settings.json"), "\uFEFF{\"sessionDir\":\"~/setting\"}");
    assertThat(list().sessions()).map(SessionRow::ref).containsExactly(ref("setting"));

    pi.environment.put("PI_CODING_AGENT_SESSION_DIR", "~/variable");
    reopen(pi.control());
    assertThat(list().sessions()).map(SessionRow::ref).containsExactly(ref("variable"));
  }

  @Test
  void aConfiguredHomeIsPassedOnAndOutranksTheVariables() throws IOException {
    pi.write("a", turn("prompt"));
    pi.environment.put("PI_CODING_AGENT_DIR", "~/elsewhere");
    pi.environment.put("PI_CODING_AGENT_SESSION_DIR", "~/flat");
    reopen(pi.control().home(HarnessId.PI, pi.sessions.getParent()));

    assertThat(control.resumeCommand(ref("a")).environment())
        .isEqualTo(
            Map.of(
                "PI_CODING_AGENT_DIR",
                pi.sessions.getParent().toString(),
                "PI_CODING_AGENT_SESSION_DIR",
                ""));
  }

  @Test
  void withoutTheProgramSessionsAreListedAndRenameIsClosed() throws IOException {
    pi.write("a", turn("prompt"));
    assertThat(control.harnesses().get(0).version()).contains("1.2.3");
    pi.environment.remove("PATH");
    reopen(pi.control());

    assertThat(list().sessions()).hasSize(1);
    assertThat(control.harnesses().get(0).availability(SessionVerb.RENAME).toString())
        .contains("not on the PATH");
    failure(Reason.NOT_INSTALLED, () -> control.rename(ref("a"), "new"));
  }

  @Test
  void aPiThatIsRewritingTheFileWhenTimeIsUpIsLeftToFinish() throws IOException {
    String content = Files.readString(pi.write("a", turn("prompt")));

    pi.program()
        .onRun(
            run -> {
              run.step(() -> Files.writeString(pi.file("a"), ""));
              // Well past the timeout and the second of grace, after which an idle pi is killed.
              Thread.sleep(2500);
              run.step(() -> Files.writeString(pi.file("a"), content));
              run.hang();
            });

    SessionMutation rename =
        SessionMutation.builder(ref("a")).title("new").timeout(Duration.ofMillis(500)).build();
    failure(Reason.TIMED_OUT, () -> control.mutate(SessionVerb.RENAME, rename));

    assertThat(pi.file("a")).hasContent(content);
  }

  private void reopen(LocalSessionControl.Builder builder) {
    control.close();
    control = builder.build();
  }

  private SessionPage list() {
    return control.list(SessionQuery.builder().build());
  }

  private String title(String id) {
    return control.find(ref(id)).flatMap(SessionRow::title).orElseThrow();
  }

  private List<String> texts(String id, int limit) {
    return Calls.texts(control, ref(id), limit);
  }
}
