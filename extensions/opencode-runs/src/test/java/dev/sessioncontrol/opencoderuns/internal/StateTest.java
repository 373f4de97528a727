package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunListing;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunsJson;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StateTest {
  private static final String RUN =
      """
      {"version":1,"code":"OPS110","issue":1019,"purpose":"next","branch":"OPS110-é","dir":%s,\
      "sessionID":"ses_abc","url":"http://127.0.0.1:9","model":"a/b","driverPid":42,"logPath":%s,\
      "startedAt":"2026-01-02T03:04:05.678Z","stoppedAt":"2026-01-03T00:00:00Z","driverStart":"boot/1"}\
      """
          .formatted(pathAsJson("/work/a b"), pathAsJson("/log"));
  private static final String SERVER =
      """
      {"version":1,"url":"http://127.0.0.1:9","hostname":"127.0.0.1","port":9,"pid":42,"pidStart":"boot/1",\
      "startedAt":"2026-01-02T03:04:05Z","logPath":%s}\
      """
          .formatted(pathAsJson("/log"));

  @TempDir Path folder;

  private static String pathAsJson(String path) {
    return JsonValues.write(Path.of(path).toAbsolutePath().toString());
  }

  private Members members(String text) {
    return Members.parse(folder.resolve("state.json"), text);
  }

  private static ObjectNode run() {
    return (ObjectNode) Json.parse(RUN);
  }

  private JsonMap saved() {
    return SavedRun.of(members(RUN)).toJson();
  }

  @Test
  void stateRoundTripsExactly() {
    ObjectNode bare = run();
    Stream.of(
            "code", "issue", "purpose", "model", "driverPid", "logPath", "stoppedAt", "driverStart")
        .forEach(bare::putNull);
    for (String text : List.of(RUN, Json.write(bare))) {
      assertThat(JsonValues.write(SavedRun.of(members(text)).toJson())).isEqualTo(text);
    }
    assertThat(JsonValues.write(SavedServer.of(members(SERVER)).toJson())).isEqualTo(SERVER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "not json", "[]", "{}", "{\"version\":1}", "{\"version\":1"})
  void whatIsNoStateIsAnError(String text) {
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> SavedRun.of(members(text)));
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> SavedServer.of(members(text)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          version   | 0
          version   | 1.5
          version   | 2
          branch    | null
          branch    | ""
          dir       | "relative"
          sessionID | null
          sessionID | "abc"
          sessionID | "ses_a?x=1"
          url       | "ftp://localhost:9"
          url       | "http://u:made-up@localhost:9"
          url       | "http://localhost:99999"
          issue     | "12"
          driverPid | -1
          startedAt | 1767323045
          stoppedAt | "yesterday"
          """)
  void aWrongFieldIsNamed(String key, String value) {
    String text = Json.write(run().set(key, Json.parse(value)));
    assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> SavedRun.of(members(text))))
        .hasMessageContainingAll("state.json", key)
        .hasMessageNotContaining("made-up");
  }

  @Test
  void aFileThatAnEditorSavedReadsTheSame() throws IOException {
    RunFiles state = new RunFiles(folder);
    Path file = state.branchFile("OPS110-é", "json");
    state.write(file, saved().with("unknown", true));
    String edited = "\uFEFF" + Files.readString(file).replace(",\"", ",\r\n  \"");
    for (var charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
      Files.writeString(file, edited, charset);
      assertThat(state.read("OPS110-é").orElseThrow().saved()).isEqualTo(SavedRun.of(members(RUN)));
    }
    if (!OS.WINDOWS.isCurrentOs()) {
      assertThat(Files.getPosixFilePermissions(file.getParent()))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2026-01-02 03:04:05Z", "2026-01-02T05:04:05+0200", "2026-01-02T02:04:05-01:00"})
  void aTimeMayBeSpelledInOtherWays(String time) {
    assertThat(SavedRun.of(members(Json.write(run().put("startedAt", time)))).run().startedAt())
        .isEqualTo("2026-01-02T03:04:05Z");
  }

  @Test
  void aReaderNeverSeesHalfAWrite() throws Exception {
    RunFiles state = new RunFiles(folder);
    Path file = state.branchFile("OPS110-é", "json");
    state.write(file, saved());
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(
            () -> IntStream.range(1, 30).forEach(n -> state.write(file, saved().with("issue", n))));
    while (!writing.isDone()) {
      assertThat(state.read("OPS110-é")).isPresent();
    }
    writing.get();
    assertThat(StoreFiles.entries(file.getParent())).containsExactly(file);
  }

  @Test
  void twoBranchesNeverShareAFile() {
    String longName = "x".repeat(300);
    assertThat(RunFiles.fileName("Plans/a b")).matches("plans-a-b-[0-9a-f]{32}");
    assertThat(
            Stream.of(
                    "plans/a b",
                    "plans/a-b",
                    "plans-a-b",
                    "Plans/a b",
                    "server",
                    "../x",
                    "日本",
                    "中国",
                    longName + 1,
                    longName + 2)
                .map(RunFiles::fileName))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[a-z0-9_-]{1,100}"));
  }

  @Test
  void aFileThatHoldsAnotherBranchIsNotTakenForIt() {
    RunFiles state = new RunFiles(folder);
    state.write(state.branchFile("other", "json"), saved());
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> state.read("other"));
  }

  @ParameterizedTest
  @CsvSource({
    "OPS110-x, OPS110",
    "C15-y-z, C15",
    "plans/A-b,",
    "work/x,",
    "fix/OPS1-x,",
    "ops1-x,",
    "MAIN,"
  })
  void aLeadingUpperCaseTokenIsTheWorkItem(String branch, String code) {
    assertThat(Branches.workItem(branch)).isEqualTo(code);
  }

  @Test
  void aListingIsEachStateWithItsStatus() {
    Run run = SavedRun.of(members(Json.write(run().put("purpose", "a\u009bb")))).run();
    String line =
        RunsJson.write(
            RunListing.of(
                RunServer.builder(run.url()).version("1.2.3").build(), List.of(run), List.of()));
    assertThat(line)
        .isEqualTo(
            "{\"version\":1,\"server\":{\"url\":\"http://127.0.0.1:9\",\"healthy\":true,\"version\":\"1.2.3\"},\"sessions\":["
                + RUN.replace("\"driverStart\":\"boot/1\"", "\"status\":\"unknown\"")
                    .replace("next", "a\\u009bb")
                + "],\"problems\":[]}");
  }
}
