package dev.sessioncontrol.all;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Lists stores whose keys alone would fill the heap, were they all held at once. */
@Tag("stress")
class LargeStoreTest {
  private static final int COUNT = Integer.getInteger("large.count", 40_000);
  private static final String HEAP = System.getProperty("large.heap", "16m");

  /** A conversation's files, and the text of each. Both take the id and then the time. */
  enum Store {
    CLAUDE_CODE(
        "{'type':'user','message':{'role':'user','content':'hello'}}",
        ".claude/projects/work/%s.jsonl"),
    CODEX(
        "{'type':'session_meta','payload':{'id':'%s','timestamp':'%s'}}\n"
            + "{'type':'event_msg','payload':{'type':'user_message','message':'hello'}}",
        ".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-%s.jsonl"),
    QWEN(
        "{'sessionId':'%s','timestamp':'%s','type':'user','uuid':'1','cwd':'/work',"
            + "'message':{'role':'user','parts':[{'text':'hello'}]}}",
        ".qwen/projects/-work/chats/%s.jsonl"),
    GEMINI(
        "{'sessionId':'%s','lastUpdated':'%s'}\n{'id':'1','type':'user','content':'hello'}",
        ".gemini/tmp/work/chats/session-1-%.8s.jsonl"),
    PI("{'type':'session','id':'%s','timestamp':'%s'}", ".pi/agent/sessions/work/1_%s.jsonl"),
    GROK("{'info':{'id':'%s'},'updated_at':'%s'}", ".grok/sessions/work/%s/summary.json"),
    CLINE("{'session_id':'%s','started_at':'%s'}", ".cline/data/sessions/%s/%<s.json"),
    SUPERCODE(
        "{}", ".config/supercode/sessions/%s.meta.json", ".config/supercode/sessions/%s.jsonl");

    private final String text;
    private final String files;

    Store(String text, String... files) {
      this.text = text.replace('\'', '"') + "\n";
      this.files = String.join(" ", files);
    }

    void add(Path home, int age) throws IOException {
      Instant time = Instant.parse("2026-01-01T00:00:00Z").minusSeconds(age);
      for (String name : files.split(" ", -1)) {
        Path file = home.resolve(name.formatted(id(age)));
        if (!Files.isDirectory(file.getParent())) {
          Files.createDirectories(file.getParent());
        }
        Files.writeString(file, text.formatted(id(age), time));
        Files.setLastModifiedTime(file, FileTime.from(time));
      }
    }
  }

  static final class Lister {
    private Lister() {}

    public static void main(String[] unused) {
      try (SessionControl control =
          LocalSessionControl.builder().timeout(Duration.ofMinutes(10)).build()) {
        SessionPage page = control.list(SessionQuery.builder().limit(50).build());
        page.problems().forEach(System.out::println);
        page.sessions().forEach(row -> System.out.println(row.ref().id()));
        SessionRef newest = page.sessions().get(0).ref();
        // The native store is the one that is changed with no program.
        System.out.println(
            newest.harness().equals(HarnessId.SUPERCODE)
                ? control.mutate(SessionVerb.ARCHIVE, SessionMutation.of(newest)).changed()
                : control.find(newest).isPresent());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  @Timeout(900)
  void theNewestAreListedAndOneIsUsedInASmallHeap(Store store, @TempDir Path home)
      throws IOException {
    for (int age = 0; age < COUNT; age++) {
      store.add(home, age);
    }

    String printed =
        Jvm.output(
            Jvm.own().command(home, Lister.class, "-Xmx" + HEAP, "-XX:+ExitOnOutOfMemoryError"));

    assertThat(printed.lines())
        .containsExactlyElementsOf(
            Stream.concat(IntStream.range(0, 50).mapToObj(LargeStoreTest::id), Stream.of("true"))
                .toList());
  }

  private static String id(int age) {
    return new UUID((long) age << 32 | 0x4000, Long.MIN_VALUE).toString();
  }
}
