package dev.sessioncontrol.cline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClineEntriesTest extends ClineFixtureTest {

  private void store(Object... messages) throws IOException {
    Files.writeString(cline.messages(ref), FakeCline.document(messages));
  }

  private List<String> shown() {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries
          .map(
              entry ->
                  entry.notice().map(Notice::code).orElse(entry.kind().name() + " " + entry.text()))
          .toList();
    }
  }

  @Test
  void whatClineInjectsIsContext() throws IOException {
    store(
        FakeCline.prompt("<mode_notice>Now act.</mode_notice>\n[SYSTEM] typed"),
        FakeCline.message("user", "[SYSTEM] Call the tool."),
        FakeCline.prompt("[TASK RESUMPTION] Go on."),
        FakeCline.message("user", "<user_command slash=\"review\">all</user_command>"),
        """
        {"role":"user","content":"from a hook","metadata":{"userRunSpan":0}},
        {"role":"user","content":"a loop","metadata":{"kind":"loop_detection_notice"}},
        {"role":"assistant","content":"no credit","metadata":{"displayRole":"error"}},
        {"role":"user","content":[{"type":"file","path":"a.txt","content":"A"},{"type":"image","data":"AA"}]},
        {"role":"user","content":"x","metadata":{"kind":"compaction_summary","summary":"so far"}}
        """);

    assertThat(shown())
        .containsExactly(
            "CONTEXT Now act.",
            "USER [SYSTEM] typed",
            "CONTEXT [SYSTEM] Call the tool.",
            "CONTEXT [TASK RESUMPTION] Go on.",
            "USER /review all",
            "CONTEXT from a hook",
            "CONTEXT a loop",
            "CONTEXT no credit",
            "CONTEXT [file a.txt]\nA\n[image]",
            "COMPACTION so far");
  }

  @Test
  void toolsOfClineAndOfTheProviderAreShown() throws IOException {
    store(
        """
        {"role":"assistant","content":[{"type":"redacted_thinking"},{"type":"tool_use","id":"c","name":"read","input":{"a":1}}],
         "metadata":{"modelToolActivities":[{"toolCallId":"w","toolName":"web","input":{"q":"x"},"output":"found"}]}},
        {"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"t"},{"type":"image","data":"AA"},{"result":2}]},{"type":"hologram"}]}
        """);

    assertThat(shown())
        .containsExactly(
            "TOOL_CALL {\"q\":\"x\"}",
            "TOOL_RESULT found",
            "TOOL_CALL {\"a\":1}",
            "TOOL_RESULT t\n[image]\n{\"result\":2}",
            Notice.UNREADABLE);
  }

  @Test
  void aCompactionFollowsTheMessagesThatItStandsFor() throws IOException {
    cline.addTurn(ref, "more", "sure");
    Path file = cline.file(ref, ".compaction.json");
    Files.writeString(
        file,
        """
        {"source_message_count":2,"messages":[{"metadata":{"kind":"compaction_summary","summary":"gist"}}]}
        """);
    assertThat(shown())
        .containsExactly(
            "USER hello", "ASSISTANT ok", "COMPACTION gist", "USER more", "ASSISTANT sure");

    Files.writeString(file, "{\"source");
    assertThat(shown()).hasSize(5).contains(Notice.UNREADABLE);
  }

  @Test
  void aByteOrderMarkOtherLineEndsAndLongTextsChangeNothing() throws IOException {
    String lengthy = "é日本😀".repeat(40_000);
    String document = FakeCline.document(FakeCline.prompt(lengthy), FakeCline.answer("ök"));
    Files.writeString(cline.messages(ref), "\uFEFF" + document.replace("\n", "\r\n"));

    assertThat(shown()).containsExactly("USER " + lengthy, "ASSISTANT ök");
  }

  @Test
  void damageIsNamedAndTheRestIsRead() throws IOException {
    String document =
        FakeCline.document(
            FakeCline.prompt("caf\u00e9"), "7", FakeCline.answer("ok"), FakeCline.answer("lost"));
    Files.writeString(
        cline.messages(ref), document.substring(0, document.indexOf("lost")), ISO_8859_1);
    assertThat(shown())
        .containsExactly("USER caf\uFFFD", Notice.UNREADABLE, "ASSISTANT ok", Notice.UNREADABLE);
    assertThat(control.usage(ALL, UsageReport.By.HARNESS).problems()).isNotEmpty();

    for (String unreadable : List.of("", "{}", "[]", "{\"version\":2,\"messages\":[]}")) {
      Files.writeString(cline.messages(ref), unreadable);
      assertFails(Reason.STORE_UNREADABLE, this::shown);
    }
  }

  @Test
  void aFileThatIsWrittenAnewBetweenPagesIsStillRead() throws IOException {
    Object[] prompts =
        IntStream.range(0, 40).mapToObj(n -> FakeCline.prompt(n + "x".repeat(50_000))).toArray();
    store(prompts);
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      Iterator<SessionEntry> each = entries.iterator();
      each.next();
      cline.addTurn(ref, "more", "sure");
      for (int n = 1; n < 40; n++) {
        assertThat(each.next().text()).startsWith(n + "x");
      }
    }
  }

  @Test
  void aForksCopyOfACallCountsOnceAndWithoutCachedInput() throws IOException {
    SessionRef fork = cline.create("fork");
    Files.writeString(cline.messages(fork), Files.readString(cline.messages(ref)));
    cline.addTurn(fork, "more", "sure");

    var total = control.usage(ALL, UsageReport.By.HARNESS).total();

    assertThat(total.tokens()).isEqualTo(TokenCounts.of(120L, 14L, 60L, 20L));
    assertThat(total.cost().orElseThrow()).isEqualByComparingTo("0.5");
  }
}
