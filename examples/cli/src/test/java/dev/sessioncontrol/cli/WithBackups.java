package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tool on harnesses in memory, with a home that takes its backups. */
abstract class WithBackups extends OnMemoryHarnesses {
  @TempDir Path home;

  @BeforeEach
  void giveItAHome() {
    environment.put("HOME", home.toString());
  }

  void say(SessionRef ref, String prompt, String answer) {
    InMemoryHarness harness = ref.harness().equals(codex.id()) ? codex : openClaw;
    harness.addMessage(ref, TranscriptMessage.of(TranscriptMessage.Role.USER, prompt, null));
    harness.addMessage(ref, TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, answer, null));
  }

  SessionRef addChild(SessionRef parent, String id, Instant updatedAt) {
    return codex.add(
        SessionRow.builder(SessionRef.of(codex.id(), id), updatedAt).parent(parent).build());
  }

  /** Makes a backup, and returns its JSON. */
  JsonNode backUp(SessionRef ref) throws IOException {
    assertThat(run("backup", ref.harness().value(), ref.id(), "--json")).isZero();
    return jsonLines().get(0).get("backup");
  }

  /** Returns the conversation of each backup, the newest backup's first. */
  List<String> backedUp() throws IOException {
    assertThat(run("backups", "--json")).isZero();
    return jsonLines().get(0).get("backups").findValues("row").stream()
        .map(row -> row.get("id").asText())
        .toList();
  }

  /** Returns what a conversation holds, oldest first. */
  List<String> messages(String... arguments) throws IOException {
    assertThat(
            run(
                Stream.concat(Stream.of("export", "--json"), Stream.of(arguments))
                    .toArray(String[]::new)))
        .isZero();
    return jsonLines().stream().skip(1).map(entry -> entry.get("text").asText()).toList();
  }
}
