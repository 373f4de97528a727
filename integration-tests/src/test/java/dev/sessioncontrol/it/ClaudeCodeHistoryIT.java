package dev.sessioncontrol.it;

import static dev.sessioncontrol.SessionEntry.Kind.COMPACTION;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the real Claude Code make a rich history, and reads it beside the Agent SDK. */
class ClaudeCodeHistoryIT {
  private static RealClaude claude;
  private static Path project;
  private static SessionControl control;
  private static SessionRef ref;

  @BeforeAll
  static void makeHistory(@TempDir Path folder) throws Exception {
    claude = new RealClaude(folder);
    project = claude.lab.project;
    ref = ClaudeHistory.make(claude);
    control = claude.open();
  }

  @AfterAll
  static void close() {
    control.close();
    claude.close();
  }

  @Test
  void entriesEqualTheMessagesOfTheSdk() throws Exception {
    List<SessionEntry> entries = assertEqualsTheSdks(ref);

    assertThat(texts(entries, USER))
        .containsExactly(
            "PARALLEL 日本",
            "SPAWN",
            "/triage the button is dead",
            "/usage",
            "HOOK why?",
            "WAIT",
            "meanwhile",
            "instead",
            "stall",
            "/compact",
            "PARALLEL again",
            "/rename named",
            "refuse this");
    assertThat(texts(entries, COMPACTION)).hasSize(2);
    assertThat(String.join("\n", texts(entries, CONTEXT)))
        .contains(
            "Triage this: the button is dead",
            "from the hook",
            "[image]",
            "<ide_opened_file>",
            "[Request interrupted by user]",
            "Session renamed to: named",
            "API Error: 400");
    assertThat(Conversations.shown(entries).toString())
        .contains("reasoning: three at once", "tool_result Bash: <persisted-output>");
    assertThat(entries).allMatch(entry -> entry.notice().isEmpty());
  }

  @Test
  void aSearchFindsWhatTheEntriesHold() {
    PlainSearch.of(control, HarnessId.CLAUDE_CODE).assertFindsPieces(control, 15, 80);
  }

  @Test
  void theTranscriptHasWhatMakesItHardToRead() throws Exception {
    String stored = Files.readString(claude.transcript(ref));
    List<JsonNode> records = stored.lines().map(Lab::parse).toList();
    List<String> parents = records.stream().map(one -> one.path("parentUuid").asText()).toList();

    assertThat(stored)
        .contains(
            "\"content\":\"regretted\"",
            "\"queued_command\"",
            "\"trigger\":\"auto\"",
            "\"trigger\":\"manual\"",
            "\"preservedMessages\"");
    assertThat(records)
        .as("a result that is off the chain")
        .anyMatch(
            one ->
                one.at("/message/content/0/content").asText().contains("alpha")
                    && !parents.contains(one.path("uuid").asText()));
  }

  @Test
  void aSubagentShowsOnlyByItsReportAndItsOwnFileReadsAsTheSdkReadsIt() throws Exception {
    String agent = claude.sdk("listSubagents", ref.id()).path(0).asText();
    List<JsonNode> own = claude.sdk("getSubagentMessages", ref.id(), agent).valueStream().toList();
    Path transcript = claude.transcript(ref);
    SessionRef copy = RealClaude.ref(UUID.randomUUID().toString());
    Files.copy(
        transcript.resolveSibling(ref.id() + "/subagents/agent-" + agent + ".jsonl"),
        transcript.resolveSibling(copy.id() + ".jsonl"));

    assertSame(read(copy), ClaudeSdkView.entries(own));
    assertThat(Conversations.shown(read(copy))).contains("assistant: the child's report");
    assertThat(Conversations.shown(read(ref)))
        .filteredOn(entry -> entry.contains("the child's report"))
        .singleElement()
        .asString()
        .startsWith("tool_result Agent");
  }

  @Test
  void forksOfTheProgramAndOfTheSdkEqualTheirMessages() throws Exception {
    SessionRef byProgram = claude.turn(project, "forked", "--resume", ref.id(), "--fork-session");
    SessionRef bySdk =
        RealClaude.ref(claude.sdk("forkSession", ref.id()).path("sessionId").asText());

    assertThat(assertEqualsTheSdks(byProgram)).allMatch(entry -> entry.notice().isEmpty());
    assertThat(texts(read(byProgram), USER)).endsWith("refuse this", "forked");
    assertThat(texts(assertEqualsTheSdks(bySdk), USER)).isEqualTo(texts(read(ref), USER));
  }

  @Test
  void rowsEqualThoseOfTheSdk() throws Exception {
    claude.pin(ref);
    SessionRow row =
        ClaudeSdkView.assertSameRows(claude, control).stream()
            .filter(listed -> listed.ref().equals(ref))
            .findAny()
            .orElseThrow();

    assertThat(row.title()).contains("named");
    assertThat(row.gitBranch()).contains("topic");
    assertThat(row.pinned()).contains(true);
  }

  @Test
  void aRewindWithNothingAfterItHoldsForUsAsForAResumeButNotForTheSdk() throws Exception {
    for (List<String> kept : List.of(List.of("kept"), List.<String>of())) {
      ClaudeClient client = new ClaudeClient(claude);
      for (String prompt : kept) {
        client.turn(prompt);
      }
      client.rewind(client.turn("regretted"));
      client.quit();

      assertThat(texts(read(client.ref), USER)).isEqualTo(kept);
      assertThat(claude.sdk("getSessionMessages", client.ref.id()).toString())
          .contains("regretted");
      claude.model.requests.clear();
      claude.turn(project, "resumed", "--resume", client.ref.id());
      assertThat(claude.model.requests.toString()).contains("resumed").doesNotContain("regretted");
      assertEqualsTheSdks(client.ref);
    }
  }

  @Test
  void aRenameMakesAnOldConversationTodaysAndSaysSo() throws Exception {
    SessionRef old = claude.create("of July");
    Instant then = Instant.now().minus(Duration.ofDays(20));
    Files.setLastModifiedTime(claude.transcript(old), FileTime.from(then));

    assertThat(control.rename(old, "renamed").warnings())
        .anyMatch(text -> text.contains("today's"));
    assertThat(claude.ownListing().get(old).path("lastModified").asLong())
        .isGreaterThan(then.plus(Duration.ofDays(19)).toEpochMilli());
  }

  @Test
  void aConversationThatIsLargerThanTheHeapIsExported(@TempDir Path folder) throws Exception {
    try (RealClaude other = new RealClaude(folder)) {
      SessionRef grown = other.create("grown");
      Path transcript = other.transcript(grown);
      String real = Files.readString(transcript);
      List<String> ids = RealClaude.recordIds(real);
      List<ObjectNode> turn =
          real.lines()
              .map(line -> (ObjectNode) Lab.parse(line))
              .filter(record -> record.path("type").asText().matches("user|assistant"))
              .toList();
      int count = 40_000;
      String text = LongConversation.MARK + "x".repeat(4000);
      try (Writer out = Files.newBufferedWriter(transcript, StandardOpenOption.APPEND)) {
        String parent = ids.get(ids.size() - 1);
        for (int i = 0; i < count; i++) {
          ObjectNode record = turn.get(i % turn.size()).put("parentUuid", parent);
          parent = UUID.randomUUID().toString();
          record.put("uuid", parent).withObject("/message").put("content", text);
          out.write(record + "\n");
        }
      }

      LongConversation.assertExports(other.lab, grown, count, (long) count * text.length());
    }
  }

  private static List<SessionEntry> assertEqualsTheSdks(SessionRef conversation) throws Exception {
    List<SessionEntry> entries = read(conversation);
    assertSame(entries, ClaudeSdkView.entries(ClaudeSdkView.messages(claude, conversation)));
    return entries;
  }

  /** The SDK leaves out most context, so ours may have more of that, and of nothing else. */
  private static void assertSame(List<SessionEntry> ours, List<SessionEntry> own) {
    List<String> actual = described(ours);
    List<String> expected = described(own);
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      assertThat(actual.get(i)).as("entry %d", i).isEqualTo(expected.get(i));
    }
    assertThat(actual).isNotEmpty().hasSameSizeAs(expected);
    String context = String.join("\n", texts(ours, CONTEXT));
    assertThat(texts(own, CONTEXT)).allMatch(context::contains);
  }

  /** Of results that came at once, the SDK goes by their times and we by their lines. */
  private static List<String> described(List<SessionEntry> entries) {
    List<SessionEntry> sorted = new ArrayList<>(entries);
    sorted.removeIf(entry -> entry.kind() == CONTEXT);
    for (int from = 0, to = 0; to < sorted.size(); from = ++to) {
      while (to < sorted.size() && sorted.get(to).kind() == TOOL_RESULT) {
        to++;
      }
      sorted.subList(from, to).sort(Comparator.comparing(entry -> entry.callId().orElseThrow()));
    }
    return sorted.stream()
        .map(
            entry ->
                List.of(
                        entry.kind(),
                        entry.text(),
                        entry.time(),
                        entry.tool(),
                        entry.callId(),
                        entry.model(),
                        entry.tokens())
                    .toString())
        .toList();
  }

  private static List<String> texts(List<SessionEntry> entries, SessionEntry.Kind kind) {
    return entries.stream().filter(entry -> entry.kind() == kind).map(SessionEntry::text).toList();
  }

  private static List<SessionEntry> read(SessionRef conversation) {
    return Conversations.read(claude.adapter(), claude.lab.environment, conversation);
  }
}
