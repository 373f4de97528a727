package dev.sessioncontrol.history;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.history.SessionExport.Format;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class SessionExportTest {
  private static final String HOSTILE =
      "</div></main><script>alert(\"1\")</script> & <img src=x> <!-- ```";

  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
  private final SessionRef ref =
      harness.add(
          SessionRow.builder(SessionRef.of(HarnessId.CODEX, "a"), Instant.EPOCH)
              .title("Fix <b>it</b>")
              .gitBranch("my_branch")
              .build());

  @AutoClose
  private final SessionControl control =
      LocalSessionControl.builder().environment(Map.of()).adapters(harness).build();

  @TempDir Path folder;

  private void add(SessionEntry.Builder entry) {
    harness.addEntry(ref, entry.build());
  }

  private String export(Format format) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    SessionExport.of(control, ref, format).writeTo(out);
    return out.toString(UTF_8);
  }

  @Test
  void jsonLinesHaveAVersionTheRowAndEachEntryExactly() throws IOException {
    SessionEntry.Builder call =
        SessionEntry.builder(TOOL_CALL, "é😀 \ud83d \u001b\u202e\r\n")
            .tool("bash")
            .callId("1")
            .model("m")
            .time(Instant.EPOCH)
            .tokens(TokenCounts.of(1L, 2L, null, 0L));
    add(call);
    List<String> lines = export(Format.JSON_LINES).lines().toList();

    assertThat(lines).hasSize(2);
    assertThat(lines.get(0))
        .startsWith("{\"format_version\":1,\"row\":{\"harness\":\"codex\"")
        .contains("\"git_branch\":\"my_branch\"");
    assertThat(lines.get(1))
        .startsWith("{\"kind\":\"tool_call\"")
        .endsWith(
            "\"call_id\":\"1\",\"model\":\"m\",\"tokens\":{\"input_tokens\":1,\"output_tokens\":2,\"cache_write_tokens\":0}}");
    assertThat(
            EntryJson.read(JsonObject.of(JsonValues.parse(lines.get(1).getBytes(UTF_8)), "a line")))
        .isEqualTo(call.build());
  }

  @Test
  void markdownKeepsAMessagesOwnAndFencesWhatCouldBreakOut() throws IOException {
    add(SessionEntry.builder(USER, "open\n```java\nint a;").time(Instant.EPOCH));
    add(SessionEntry.builder(ASSISTANT, "Use `List<String>`:\n\n```html\n<b>\n```").model("m"));
    add(SessionEntry.builder(TOOL_CALL, "{}").tool("exec_command").callId("1"));
    add(SessionEntry.builder(TOOL_RESULT, "").callId("1"));

    assertThat(export(Format.MARKDOWN))
        .isEqualTo(
            """
            # Fix \\<b\\>it\\</b\\>

            - Harness: codex
            - Id: a
            - Branch: my_branch
            - Last used: 1970-01-01 00:00 UTC

            ## User · 1970-01-01 00:00 UTC

            ````
            open
            ```java
            int a;
            ````

            ## Assistant · m

            Use `List<String>`:

            ```html
            <b>
            ```

            ### Tool call · exec_command

            ```
            {}
            ```

            ### Tool result · exec_command
            """);
  }

  @Test
  void inHtmlEveryTextStaysTextAndToolsAreFolded() throws IOException {
    for (SessionEntry.Kind kind : SessionEntry.Kind.values()) {
      add(SessionEntry.builder(kind, HOSTILE).tool(HOSTILE).model(HOSTILE));
    }
    add(SessionEntry.builder(TOOL_CALL, "{\"<i>\":\"<i>\"}"));
    add(SessionEntry.builder(ASSISTANT, "**<i>** `<i>`\n```<i>\n<i>"));
    String page = export(Format.HTML);

    assertThat(
            Pattern.compile("<([^\\s>/]+)")
                .matcher(page)
                .results()
                .map(tag -> tag.group(1))
                .distinct())
        .containsExactlyInAnyOrder(
            "!DOCTYPE html head meta title style body header h1 dl dt dd main article h2 small div details summary b span strong code pre"
                .split(" ", -1));
    assertThat(page)
        .contains(
            "&lt;script&gt;alert(&quot;1&quot;)&lt;/script&gt; &amp; ",
            "<details class=\"tool_call\"><summary>",
            "&lt;i&gt;</pre></div>")
        .doesNotContain("<b>it", "url(", "http:", "https:");
  }

  @ParameterizedTest
  @EnumSource
  void noControlCharacterIsWrittenAndWhatIsMissingIsSaid(Format format) throws IOException {
    add(SessionEntry.builder(USER, "a\u001b[2J\u009b\u202e\0\r\nb"));
    SessionEntry standIn = Omissions.passedOver("a torn line");
    harness.addEntry(ref, standIn);
    Path file = folder.resolve("out");

    assertThat(SessionExport.of(control, ref, format).writeTo(file))
        .containsExactly(standIn.notice().orElseThrow());
    assertThat(Files.readString(file))
        .contains("[2J", "Passed over a torn line.")
        .doesNotContainPattern("[\\p{Cc}\\u202e&&[^\\n]]");
  }

  @Test
  void aFileIsReplacedOnlyByAWholeExport() throws IOException {
    Path file = Files.writeString(folder.resolve("out"), "earlier");
    SessionExport export = SessionExport.of(control, ref, Format.JSON_LINES);
    harness.setReadable(false);
    assertThatThrownBy(() -> export.writeTo(file)).isInstanceOf(SessionControlException.class);
    assertThat(file).hasContent("earlier");

    harness.setReadable(true);
    export.writeTo(file);
    export.writeTo(file);
    assertThat(file).hasContent(export(Format.JSON_LINES));
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(file);
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aHarnesssOwnFileOrABackupIsNeverWrittenOver(String name, String stored) throws IOException {
    Path file = Files.writeString(folder.resolve(name), stored);

    assertThatThrownBy(() -> SessionExport.of(control, ref, Format.JSON_LINES).writeTo(file))
        .hasMessageContaining("may be a harness's own");
    assertThat(Files.readString(file)).isEqualTo(stored);
  }

  static Stream<Arguments> stores() {
    return Stream.of(
        Arguments.of("a", "{\"type\":\"user\"}\n"),
        Arguments.of("a", "\uFEFF {\n"),
        Arguments.of("a", "{\"format_version\":1,\"id\":\"a\"}"),
        Arguments.of("a", "SQLite format 3\0"),
        Arguments.of("a", "PK\3\4"),
        Arguments.of("a.jsonl", "torn\"}\n{\"type\":\"user\"}\n"),
        Arguments.of("a.JSON", "\0\0"),
        Arguments.of("a.db-wal", "pages"));
  }

  @Test
  void anEmptyFileIsReplacedWhateverItsName() throws IOException {
    Path file = Files.createFile(folder.resolve("a.jsonl"));

    SessionExport.of(control, ref, Format.JSON_LINES).writeTo(file);

    assertThat(file).hasContent(export(Format.JSON_LINES));
  }
}
