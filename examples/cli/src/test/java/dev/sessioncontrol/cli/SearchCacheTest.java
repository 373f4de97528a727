package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import dev.sessioncontrol.nativestore.NativeStoreAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which commands touch the user's cache folder, on a store whose conversations are cached. */
class SearchCacheTest extends OnMemoryHarnesses {
  private static final String SERVED_DELETE =
      """
      {"jsonrpc":"2.0","id":1,"method":"harness.v1.sessions.delete",\
      "params":{"harness":"supercode","session":"one"}}
      """;

  private Path cache;

  @BeforeEach
  void save(@TempDir Path home) {
    environment.put("HOME", home.toString());
    cache = home.resolve(".cache/session-control");
    harnesses.clear();
    harnesses.add(new NativeStoreAdapter());
    NativeStore store = NativeStore.atDefault(environment);
    store.save("one", "Short lived", List.of(NativeMessage.user("hello")));
    store.save("two", "Kept", List.of(NativeMessage.user("hello")));
  }

  @Test
  void onlyASearchCreatesIt() throws IOException {
    for (String line :
        List.of(
            "list", "usage", "doctor", "search absent --no-cache", "trash supercode one --yes")) {
      assertThat(run(line.split(" ", -1))).as(line).isZero();
    }
    assertThat(cache.getParent()).doesNotExist();
    assertThat(run("search", "absent")).isZero();
    assertThat(entries()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete supercode one --yes",
        "trash supercode one --yes",
        "prune --older-than 0s --search lived --delete --yes",
        "serve --stdio"
      })
  void everyWayToDeleteDropsTheEntry(String line) throws IOException {
    run("search", "absent");
    assertThat(entries()).isEqualTo(2);
    type(SERVED_DELETE);
    assertThat(run(line.split(" ", -1))).isZero();
    assertThat(entries()).as(out + err).isOne();
  }

  @Test
  void aFolderThatCannotBeNamedMeansNoCache() {
    environment.put("XDG_CACHE_HOME", "/no\0path");
    assertThat(run("search", "hello")).isZero();
    assertThat(out).contains("Kept");
  }

  private long entries() throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(Files::isRegularFile).count();
    }
  }
}
