package dev.sessioncontrol.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodexTranscriptTest {
  @AutoClose private CodexFixture codex;
  private SessionRef thread;
  @AutoClose private SessionControl control;

  @BeforeEach
  void createThread(@TempDir Path folder) throws Exception {
    codex = new CodexFixture(folder);
    thread = codex.create("one");
    control = codex.open();
  }

  private void append(SessionRef ref, String... lines) throws IOException {
    Files.write(codex.rollout(ref), List.of(lines), StandardOpenOption.APPEND);
  }

  private static String item(int ordinal, String type, String text) {
    return "{\"ordinal\":%d,\"type\":\"event_msg\",\"payload\":{\"type\":\"item_completed\",\"item\":{\"type\":\"%s\",\"content\":[{\"type\":\"Text\",\"text\":\"%s\"}]}}}"
        .formatted(ordinal, type, text);
  }

  private SessionRef fork(int endOrdinal, long endOffset) throws Exception {
    ObjectNode meta = Json.object();
    meta.putObject("history_base")
        .put("thread_id", thread.id())
        .put("end_ordinal_exclusive", endOrdinal)
        .put("end_byte_offset", endOffset);
    return codex.create("forked", meta);
  }

  /** Reads one message a page, so that every place is a cursor once. */
  private List<String> texts(SessionRef ref) {
    return Calls.texts(control, ref, 1);
  }

  @Test
  void injectedContextReasoningAndAHalfWrittenLineAreLeftOut() throws Exception {
    append(
        thread,
        "{\"type\":\"response_item\",\"payload\":{\"type\":\"message\",\"role\":\"user\",\"content\":[{\"text\":\"<environment_context>\"}]}}",
        item(
            2,
            "UserMessage",
            "# Context from my IDE setup:\\nopen tabs\\n## My request for Codex:\\ntwo"),
        item(3, "Reasoning", "hmm"),
        item(4, "AgentMessage", "done"),
        item(5, "UserMessage", "torn").substring(0, 120));

    assertThat(texts(thread)).containsExactly("done", "two", "one");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void aForkShowsItsSourceOnlyUpToWhereItLeft(String lineEnd) throws Exception {
    append(thread, item(2, "AgentMessage", "shared"));
    SessionRef fork = fork(3, Files.size(codex.rollout(thread)));
    append(thread, item(3, "UserMessage", "only in the source"));
    Files.writeString(
        codex.rollout(thread), Files.readString(codex.rollout(thread)).replace("\n", lineEnd));

    assertThat(texts(fork)).containsExactly("forked", "shared", "one");
  }

  @Test
  void aForkWhoseSourceIsGoneIsNotPassedOffAsWhole() throws Exception {
    SessionRef fork = fork(3, 0);
    Files.delete(codex.rollout(thread));

    assertThat(texts(fork)).containsExactly("forked");
    assertThat(control.transcript(fork).notices())
        .extracting(Notice::message)
        .singleElement()
        .asString()
        .contains(thread.id(), "is gone");

    Files.write(codex.rollout(fork), Files.readAllLines(codex.rollout(fork)).subList(0, 1));
    assertThatThrownBy(() -> control.transcript(fork))
        .hasMessageContainingAll(thread.id(), "is gone");
  }

  @Test
  void turnsThatWereRolledBackAreLeftOut() throws Exception {
    append(
        thread,
        item(2, "UserMessage", "undone"),
        item(3, "AgentMessage", "undone too"),
        "{\"type\":\"event_msg\",\"payload\":{\"type\":\"thread_rolled_back\",\"num_turns\":1}}",
        item(5, "UserMessage", "instead"));

    assertThat(texts(thread)).containsExactly("instead", "one");
  }

  @Test
  void aCompressedRolloutReadsLikeAPlainOne() throws Exception {
    append(thread, item(2, "AgentMessage", "é"));
    compress();

    assertThat(texts(thread)).containsExactly("é", "one");
  }

  @Test
  void aCompressedRolloutIsUnpackedOnceForAllItsPages() throws Exception {
    String page = item(2, "AgentMessage", "x".repeat(600_000));
    append(thread, page, page, page);
    Path compressed = compress();

    try (Stream<SessionEntry> entries = control.entries(thread)) {
      Files.delete(compressed);
      assertThat(entries.map(entry -> entry.text().length()))
          .containsExactly(3, 600_000, 600_000, 600_000);
    }
  }

  private Path compress() throws IOException {
    return CodexFixture.compress(codex.rollout(thread));
  }

  @Test
  void resumingInAnotherHomeNamesThatHome(@TempDir Path elsewhere) {
    assertThat(control.resumeCommand(thread).environment()).isEmpty();
    codex.environment.put("HOME", elsewhere.toString());

    try (SessionControl other = codex.builder().home(HarnessId.CODEX, codex.home).build()) {
      ResumeCommand command = other.resumeCommand(thread);

      assertThat(command.arguments()).containsExactly("resume", "--", thread.id());
      assertThat(command.cwd()).contains("/work é");
      assertThat(command.environment()).isEqualTo(Map.of("CODEX_HOME", codex.home.toString()));
    }
  }
}
