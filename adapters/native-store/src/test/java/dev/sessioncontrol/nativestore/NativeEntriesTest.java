package dev.sessioncontrol.nativestore;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class NativeEntriesTest {
  private Map<String, String> environment;
  private NativeStore store;
  private SessionRef ref;
  private Path file;

  @BeforeEach
  void create(@TempDir Path home) {
    environment = Map.of("SUPERCODE_HOME", home.toString());
    store = NativeStore.at(home.resolve("sessions"));
    ref = store.save("a", "Title", List.of());
    file = home.resolve("sessions/a.jsonl");
  }

  @Test
  void everyRoleAndPartHasItsKind() throws IOException {
    Files.writeString(
        file,
        """
        {"role":"system","content":["be brief"]}
        {"role":"user","content":[{"type":"text","text":"look"},{"type":"image_url"}]}
        {"role":"assistant","reasoning_content":"hmm","content":"reading","tool_calls":[\
        {"id":"1","function":{"name":"read","arguments":"a.txt"}},\
        {"id":"2","function":{"name":"list","arguments":{"deep":true}}}]}
        {"role":"tool","tool_call_id":"1","content":"alpha"}
        {"role":"tool","tool_call_id":"2","content":""}
        {"role":"assistant","content":null,"refusal":"no"}
        {"role":"narrator","content":"meanwhile"}
        """);
    List<SessionEntry> entries = read();

    assertThat(Conversations.shown(entries))
        .containsExactly(
            "context: be brief",
            "user: look",
            "context: [image]",
            "reasoning: hmm",
            "assistant: reading",
            "tool_call read: a.txt",
            "tool_call list: {\"deep\":true}",
            "tool_result read: alpha",
            "tool_result list: ",
            "assistant: no",
            "context: Passed over content of the unknown type 'narrator'.");
    assertThat(entries.stream().flatMap(entry -> entry.callId().stream()))
        .containsExactly("1", "2", "1", "2");
  }

  @Test
  void aDamagedLineIsNamedAndTheRestIsRead() throws IOException {
    String line = NativeMessage.user("said").toJson() + "\n";
    Files.writeString(file, line + "{\"role\":\"us\n" + line);
    assertThat(Conversations.shown(read()))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo("user: said"),
            second -> assertThat(second).contains("Passed over a line", file.toString()),
            third -> assertThat(third).isEqualTo("user: said"));

    Files.writeString(file, line, UTF_16);
    assertThat(assertThrows(SessionControlException.class, this::read).reason())
        .isEqualTo(Reason.STORE_UNREADABLE);
  }

  @Test
  void aConversationWithNoTranscriptHasNoEntries() throws IOException {
    Files.delete(file);
    assertThat(read()).isEmpty();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "an open file cannot be replaced there")
  void aStreamKeepsToWhatItOpenedThroughASaveAndAnArchive() {
    String text = "x".repeat(200_000);
    store.save(ref, Collections.nCopies(12, NativeMessage.user(text)));
    try (SessionControl control = LocalSessionControl.builder().environment(environment).build();
        Stream<SessionEntry> entries = control.entries(ref)) {
      store.save(ref, List.of(NativeMessage.user("anew")));
      control.archive(ref);
      assertThat(entries.map(entry -> entry.text().length())).hasSize(12).containsOnly(200_000);
    }
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void aStreamHoldsOffASaveUntilItIsClosedButNotAnArchive() {
    store.save(ref, Collections.nCopies(12, NativeMessage.user("x".repeat(200_000))));
    List<NativeMessage> anew = List.of(NativeMessage.user("anew"));
    try (SessionControl control = LocalSessionControl.builder().environment(environment).build();
        Stream<SessionEntry> entries = control.entries(ref)) {
      assertThatThrownBy(() -> store.save(ref, anew))
          .isInstanceOfSatisfying(
              SessionControlException.class,
              error -> assertThat(error.effect()).isEqualTo(Effect.NONE));
      assertThat(store.load(ref)).hasSize(12);
      control.archive(ref);
      assertThat(entries.map(entry -> entry.text().length())).hasSize(12).containsOnly(200_000);
    }
    store.save(ref, anew);
    assertThat(store.load(ref)).hasSize(1);
  }

  private List<SessionEntry> read() {
    return Conversations.read(new NativeStoreAdapter(), environment, ref);
  }
}
