package dev.sessioncontrol.vibe;

import static dev.sessioncontrol.vibe.FakeVibe.append;
import static dev.sessioncontrol.vibe.FakeVibe.json;
import static dev.sessioncontrol.vibe.FakeVibe.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VibeEntriesTest extends OnFakeVibe {

  @Test
  void theJournalIsPlayedOverTheChunks() throws IOException {
    SessionRef ref =
        vibe.createWith("s", message("1", "user", "日本"), message("2", "assistant", "draft"));
    vibe.log(ref, append(message("3", "user", "gone")), append(message("4", "user", "kept")));
    vibe.log(
        ref,
        json("{'op':'replace_entry','id':'2'}").set("entry", message("2", "assistant", "final")),
        json("{'op':'remove_entry','id':'3'}"));
    assertThat(shown(ref)).containsExactly("USER 日本", "ASSISTANT final", "USER kept");
    PlainSearch plain = PlainSearch.of(control, HarnessId.VIBE);
    List.of("日本", "draft", "final", "gone").forEach(phrase -> plain.assertFinds(control, phrase));

    vibe.log(ref, json("{'op':'set_history_entries','entries':[%s]}", text("5", "anew")));
    assertThat(shown(ref)).containsExactly("USER anew");
  }

  @Test
  void anEarlierReleaseKeepsWholeHistoriesInItsSnapshotAndJournal() throws IOException {
    SessionRef ref = vibe.createWith("s");
    String state = "{'snapshot':{'session':{'updatedAt':%d},'history':{'entries':[%s]}}}";
    FakeVibe.write(vibe.snapshot(ref, "projection-state.json"), json(state, 1, text("1", "old")));
    assertThat(shown(ref)).containsExactly("USER old");

    FakeVibe.write(
        vibe.journal(ref),
        json("{'type':'projection_advanced'}").set("payload", json(state, 2, text("2", "new"))));
    assertThat(shown(ref)).containsExactly("USER new");
    assertThat(control.find(ref).orElseThrow().updatedAt()).isEqualTo(Instant.ofEpochMilli(2));
  }

  @Test
  void eachItemHasItsKind() throws IOException {
    String effect = "{'type':'effect','detail':{'toolName':'bash','input':{'a':1}},'state':%s}";
    SessionRef ref =
        vibe.createWith(
            "s",
            message("1", "user", "/review", "<skill_content name=\"review\">how"),
            message("2", "user", "Runtime notification:\n{}", "the child's answer"),
            json(
                "{'type':'message','role':'user','content':[{'type':'image'},{'type':'text','text':null}]}"),
            json("{'type':'reasoning','text':null,'summary':['hm']}"),
            message("3", "assistant", "cut sh").set("outcome", json("{'type':'discarded'}")),
            json(effect, json("{'status':'completed','output':{'structured_content':{'b':2}}}")),
            json(effect, json("{'status':'skipped','display':{'message':'denied'}}")),
            json(effect, json("{'status':'running'}")),
            json("{'type':'callback'}"),
            json("{'type':'checkpoint','kind':'compaction','details':{'summaryLength':4}}"),
            json("{'type':'checkpoint','kind':'compaction','message':'It failed'}"),
            json("{'type':'hologram'}"));
    assertThat(shown(ref))
        .startsWith(
            "USER /review",
            "CONTEXT <skill_content name=\"review\">how",
            "CONTEXT Runtime notification:\n{}\nthe child's answer",
            "CONTEXT [image]",
            "REASONING hm",
            "CONTEXT cut sh",
            "TOOL_CALL {\"a\":1}",
            "TOOL_RESULT {\"b\":2}",
            "TOOL_CALL {\"a\":1}",
            "TOOL_RESULT denied",
            "TOOL_CALL {\"a\":1}",
            "COMPACTION ",
            "CONTEXT It failed")
        .hasSize(14)
        .last()
        .asString()
        .contains("hologram");
  }

  @Test
  void damageIsNamedAndALineThatIsBeingWrittenIsNot() throws IOException {
    SessionRef ref =
        vibe.createWith("s", text("1", "a"), text("2", "b"), text("3", "c"), text("4", "d"));
    Files.delete(vibe.chunk(ref, 0));
    Files.writeString(vibe.chunk(ref, 2), "[{\"id\":");
    Files.writeString(vibe.journal(ref), "nonsense\n{\"payload\":{");
    assertThat(shown(ref))
        .satisfiesExactly(
            entry -> assertThat(entry).contains("Passed over", "0.json"),
            entry -> assertThat(entry).isEqualTo("USER b"),
            entry -> assertThat(entry).contains("Passed over", "2.json"),
            entry -> assertThat(entry).isEqualTo("USER d"),
            entry -> assertThat(entry).contains("Passed over", "byte 0").doesNotContain("more"));
  }

  @Test
  void aByteOrderMarkAndCarriageReturnsChangeNothingAndUtf16IsDamage() throws IOException {
    SessionRef ref = vibe.createWith("s", text("1", "é"), text("2", "long ".repeat(100_000)));
    vibe.addTurn(ref, "why", "because");
    List<String> plain = shown(ref);
    for (Path file : StoreFiles.filesBelow(vibe.folder(ref)).keySet()) {
      Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
    }
    assertThat(shown(ref)).isEqualTo(plain).contains("USER " + "long ".repeat(100_000));

    Path chunk = vibe.chunk(ref, 0);
    Files.writeString(chunk, Files.readString(chunk), StandardCharsets.UTF_16LE);
    assertThat(shown(ref).get(0)).contains("Passed over");
  }

  @Test
  void aReaderOutlivesTheJournalAndTheLastChunkThatATurnReplaces() throws IOException {
    SessionRef ref = vibe.createWith("s", text("1", "a"));
    vibe.addTurn(ref, "b", "c");
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      Files.delete(vibe.journal(ref));
      Files.delete(vibe.chunk(ref, 0));
      assertThat(entries.map(SessionEntry::text)).containsExactly("a", "b", "c");
    }
  }

  private static ObjectNode text(String id, String text) {
    return message(id, "user", text);
  }

  private List<String> shown(SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.map(entry -> entry.kind() + " " + entry.text()).toList();
    }
  }
}
