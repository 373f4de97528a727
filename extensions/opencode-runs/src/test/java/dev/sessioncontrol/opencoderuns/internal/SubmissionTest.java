package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.opencoderuns.RunInput;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.http.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From the configuration and a request to OpenCode's arguments. */
class SubmissionTest {
  @TempDir Path home;
  private Path file;
  private String documented;

  @BeforeEach
  void useTheDocumentedConfiguration() throws IOException {
    documented =
        Files.readString(Path.of("../../docs/opencode-runs.md"))
            .split("```json", -1)[1]
            .split("```", -1)[0];
    file = Files.createDirectories(home.resolve(".config/session-control")).resolve("runs.json");
    Files.writeString(file, documented);
  }

  private Configuration read(Path named, Map<String, Purpose> given) {
    HarnessContext context =
        HarnessContext.builder(HarnessId.OPENCODE)
            .environment(Map.of("HOME", home.toString()))
            .build();
    return Configuration.read(
        new Workplace(
            context,
            new ServerAddress("localhost", 1),
            home,
            named,
            given,
            Duration.ofSeconds(1),
            new Http()));
  }

  private Submission submit(String purpose, String issue, String text) {
    return Submission.of(
        RunRequest.builder(home).purpose(purpose).issue(issue).text(text).build(),
        read(null, Map.of()));
  }

  @ParameterizedTest
  @CsvSource({
    "next, 1019, , work-issue, --issue 1019",
    "next, ' #7', , work-issue, --issue 7",
    "plan, , ' a\"b\\c bug ', plan-issue, abc bug",
    "fix, 3, a\"b\\c bug, bug-fix, abc bug",
    "fix, , ' \"\\ ', bug-fix, ''",
    "fix, , , bug-fix, ''",
    "new, 3, , , ''",
    ", , , , ''"
  })
  void aPurposeGivesItsCommand(
      String purpose, String issue, String text, String command, String arguments) {
    assertThat(submit(purpose, issue, text))
        .returns(command, Submission::command)
        .returns(arguments, Submission::arguments)
        .returns(List.of(), Submission::warnings);
  }

  @ParameterizedTest
  @CsvSource({
    "next, , , needs an issue",
    "next, abc, , not a positive number",
    "next, 0, , not a positive number",
    "plan, , , needs a text",
    "plan, 12, '\"\"', needs a text",
    "nxet, 12, x, '[fix, next, plan]'",
    ", , x, text was not submitted"
  })
  void missingInputGivesNoCommandAndSaysWhy(String purpose, String issue, String text, String why) {
    Submission submission = submit(purpose, issue, text);
    assertThat(submission.command()).isNull();
    assertThat(submission.warnings()).anyMatch(warning -> warning.contains(why));
  }

  @Test
  void aPurposeOrAModelThatIsNotConfiguredNamesTheFileToPutItIn() throws IOException {
    assertThat(submit("nxet", "1", null).warnings())
        .singleElement()
        .asString()
        .contains(file.toString());
    Files.delete(file);
    assertThat(submit("next", "1019", null).warnings())
        .singleElement()
        .asString()
        .contains("none is built in", file.toString());
    Configuration noModel = read(null, Map.of("fix", new Purpose("mend", RunInput.OPTIONAL_TEXT)));
    assertThatThrownBy(
            () -> Submission.of(RunRequest.builder(home).purpose("fix").build(), noModel))
        .hasMessageContaining(file.toString());
  }

  @Test
  void textThatWouldNotStayTextIsRefused() {
    Map.of(
            "see !`ls`",
            "shell",
            "see !\"`ls`",
            "shell",
            "a $& b",
            "$&",
            "!$'`ls`",
            "$'",
            "a\0b",
            "NUL",
            "x".repeat(30_001),
            "30000")
        .forEach(
            (text, why) ->
                assertThat(
                        failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> submit("fix", null, text)))
                    .hasMessageContaining(why));
  }

  @Test
  void theModelIsTheRequestsThenTheConfigurations() throws IOException {
    RunRequest.Builder request = RunRequest.builder(home).purpose("fix");
    assertThat(Submission.of(request.build(), read(null, Map.of())).model())
        .isEqualTo("provider/model");
    assertThat(Submission.of(request.model("a/b").build(), read(null, Map.of())).model())
        .isEqualTo("a/b");
    Files.delete(file);
    Configuration none = read(null, Map.of("fix", new Purpose("mend", RunInput.OPTIONAL_TEXT)));
    assertThat(
            failure(
                Reason.BAD_ARGUMENT,
                Effect.NONE,
                () -> Submission.of(request.model(" ").build(), none)))
        .hasMessageContaining("model");
  }

  @Test
  void anInputIsReadInAnyCase() throws IOException {
    Files.writeString(file, documented.replace("\"issue\"", "\" Issue \""));
    assertThat(submit("next", "7", null).arguments()).isEqualTo("--issue 7");
  }

  @Test
  void theBuilderBeatsTheFileAndANamedFileMustExist() {
    Purpose own = new Purpose("mend", RunInput.TEXT);
    assertThat(read(file, Map.of("fix", own)).purposes()).hasSize(3).containsEntry("fix", own);
    assertThat(
            failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> read(home.resolve("absent"), Map.of())))
        .hasMessageContaining("absent");
  }

  @ParameterizedTest
  @CsvSource({
    "purposes, purpose, 'purpose'' is none of'",
    "optional-text, optional, purposes.fix.input must be",
    "bug-fix, /bug-fix, purposes.fix.command must be",
    "'\"version\": 1,', '', version is missing",
    "'\"version\": 1', '\"version\": 2', newer"
  })
  void aMistakeInTheConfigurationIsNamed(String right, String wrong, String why)
      throws IOException {
    Files.writeString(file, documented.replace(right, wrong));
    assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> read(null, Map.of())))
        .hasMessageContainingAll(file.toString(), why);
  }

  @Test
  void theArgumentsComeInOpenCodesOrder() {
    assertThat(Arguments.serve(new ServerAddress("::1", 9)))
        .containsExactly("serve", "--port", "9", "--hostname", "::1");
    assertThat(Arguments.driver("U", "ID", "/a b", "M", "C", "--issue 7"))
        .containsExactly(
            "run",
            "--attach",
            "U",
            "-s",
            "ID",
            "--dir",
            "/a b",
            "--model",
            "M",
            "--auto",
            "--command",
            "C",
            "--",
            "--issue 7");
    assertThat(Arguments.driver("U", "ID", "D", "M", "C", ""))
        .endsWith("--command", "C")
        .doesNotContain("--");
    assertThat(Arguments.attach("U", "ID", "D"))
        .containsExactly("attach", "U", "--dir", "D", "-s", "ID");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1019", "-5", "1.5", ".5", "1e3", "0x1F"})
  void aBareNumberIsKeptFromOpenCodesParser(String number) {
    assertThat(Arguments.driver("U", "ID", "D", "M", "C", number)).endsWith("--", number + " ");
  }

  @Test
  void anEmptyArgumentIsNamed() {
    List<String> names = List.of("url", "session id", "dir", "model", "command");
    for (String empty : names) {
      List<String> v = names.stream().map(name -> name.equals(empty) ? "" : "x").toList();
      assertThatThrownBy(
              () -> Arguments.driver(v.get(0), v.get(1), v.get(2), v.get(3), v.get(4), ""))
          .hasMessageContaining(empty);
      if (names.indexOf(empty) < 3) {
        assertThatThrownBy(() -> Arguments.attach(v.get(0), v.get(1), v.get(2)))
            .hasMessageContaining(empty);
      }
    }
  }
}
