package dev.sessioncontrol.claudecode;

import static dev.sessioncontrol.claudecode.FakeClaude.lines;
import static dev.sessioncontrol.claudecode.FakeClaude.message;
import static dev.sessioncontrol.claudecode.FakeClaude.prompt;
import static dev.sessioncontrol.claudecode.FakeClaude.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.support.fixtures.Jvm;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaudeCodeSearchTest extends OnFakeClaude {
  private static final List<String> PIECES =
      List.of(
          "retry",
          "Flaky",
          "TEST",
          "parse_retry_header",
          "InvoiceMapper.java",
          " ",
          " ",
          " ",
          "\n",
          "\t",
          "\"",
          "\\",
          "\\u0041",
          "C:\\tmp\\new",
          "/",
          "<",
          "{",
          ":",
          "数据库",
          "迁移",
          "한국어",
          "\u1112\u1161\u11ab",
          "Größe",
          "a\u0308",
          "ΟΔΟΣ",
          "Ошибка",
          "İs",
          "\u212A",
          "😀",
          "𠀀",
          "42",
          "parentUuid",
          "\u001b[0m",
          "<pasted_content id=\"a\">");

  private SessionControl cached() {
    return claude.builder().cacheFolder(folder.resolve("cache")).build();
  }

  private List<Path> cacheFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private static List<SessionRef> hits(SessionControl control, String phrase) {
    SearchPage page = control.search(SearchQuery.of(phrase));
    assertThat(page.problems()).isEmpty();
    return page.hits().stream().map(hit -> hit.row().ref()).toList();
  }

  private SessionRef said(String answer) throws IOException {
    return claude.store(prompt("hello"), message("assistant", answer));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void withAndWithoutTheCacheASearchFindsWhatTheEntriesHold(long seed) throws IOException {
    Random random = new Random(seed);
    for (int n = 0; n < 12; n++) {
      claude.store(respelled(conversation(random), random, n % 4));
    }
    PlainSearch plain = PlainSearch.of(control, HarnessId.CLAUDE_CODE);

    try (SessionControl cached = cached()) {
      for (SessionControl each : List.of(control, cached)) {
        List.of("parentUuid", "type", "command", "\"", "\\", "\\u", "u0041", "istanbul")
            .forEach(phrase -> plain.assertFinds(each, phrase));
        plain.assertFindsPieces(each, seed, Integer.getInteger("search.pieces", 25));
      }
    }
    assertThat(cacheFiles()).hasSize(12);
  }

  private static String conversation(Random random) {
    ObjectNode call = message("assistant", "");
    call.withObject("/message")
        .putArray("content")
        .addObject()
        .put("type", "tool_use")
        .put("name", "Bash")
        .putObject("input")
        .put("command", text(random));
    ObjectNode result = prompt("");
    result
        .withObject("/message")
        .putArray("content")
        .addObject()
        .put("type", "tool_result")
        .put("content", text(random));
    ObjectNode parts = message("assistant", "");
    ArrayNode content = parts.withObject("/message").putArray("content");
    content.addObject().put("type", "text").put("text", text(random));
    content.addObject().put("type", "text").put("text", text(random));
    String command =
        "<command-name>do</command-name><command-args>" + text(random) + "</command-args>";
    return lines(prompt("hi " + text(random)), call, result, parts, prompt(command))
        .replace("\"parentUuid\":null", "\"isSidechain\":false");
  }

  private static String text(Random random) {
    return random
        .ints(1 + random.nextInt(8), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  /**
   * Escapes characters of the texts as another writer might: none, those beyond ASCII, or any by
   * chance.
   */
  private static String respelled(String lines, Random random, int habit) {
    return Pattern.compile("(?<=\"(?:content|text|command)\":\")(?:[^\"\\\\]|\\\\.)*")
        .matcher(lines)
        .replaceAll(
            text ->
                Matcher.quoteReplacement(
                    Pattern.compile("(\\\\u....|\\\\.)|(?s:.)")
                        .matcher(text.group())
                        .replaceAll(
                            one -> {
                              boolean escapes =
                                  one.group(1) == null
                                      && (habit == 1
                                          ? one.group().charAt(0) > 127
                                          : habit > 1 && random.nextInt(3) == 0);
                              String form = habit == 3 ? "\\u%04X" : "\\u%04x";
                              return Matcher.quoteReplacement(
                                  escapes
                                      ? one.group()
                                          .chars()
                                          .mapToObj(form::formatted)
                                          .collect(Collectors.joining())
                                      : one.group());
                            })));
  }

  @Test
  void whatWasRewoundIsNotFound() throws IOException {
    claude.store(
        prompt("one").put("uuid", "a"),
        message("assistant", "1").put("uuid", "b").put("parentUuid", "a"),
        prompt("a needle").put("uuid", "c").put("parentUuid", "b"),
        prompt("two").put("uuid", "d").put("parentUuid", "b"));

    assertThat(hits(control, "needle")).isEmpty();
  }

  @Test
  void whatCannotBeReadIsAProblemBesideTheHitsWithOrWithoutTheCache() throws IOException {
    SessionRef sound = said("a needle");
    SessionRef torn =
        claude.store(
            lines(prompt("hello")) + "{\"text\":\"a needle\n" + lines(message("assistant", "hay")));
    SessionRef foreign = claude.store("not a transcript\n");

    try (SessionControl cached = cached()) {
      for (SessionControl each : List.of(control, cached, cached)) {
        SearchPage page = each.search(SearchQuery.of("needle"));

        assertThat(page.hits()).extracting(hit -> hit.row().ref()).containsExactly(sound);
        assertThat(page.problems()).hasSize(2).asString().contains(torn.id(), foreign.id());
      }
    }
  }

  @Test
  void theCacheHoldsNoTextAndPassesOverAFileUntilItChanges() throws IOException {
    SessionRef ref = said("secret");
    try (SessionControl first = cached()) {
      assertThat(hits(first, "needle")).isEmpty();
    }
    assertThat(cacheFiles())
        .singleElement()
        .satisfies(
            file -> {
              assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                  .doesNotContain("secret", "hello");
              if (!Platform.isWindows()) {
                assertThat(Files.getPosixFilePermissions(file))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
              }
            });
    // No harness writes like this, but it shows whether the file is read.
    Path file = claude.transcript(ref);
    FileTime time = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(
        Files.writeString(file, Files.readString(file).replace("secret", "needle")), time);

    try (SessionControl second = cached()) {
      assertThat(hits(second, "needle")).isEmpty();
      claude.addTurn(ref, "more", "more");
      assertThat(hits(second, "needle")).containsExactly(ref);
    }
  }

  @Test
  void aDamagedCacheChangesNoResultAndIsRebuilt() throws IOException {
    SessionRef ref = said("a needle");
    try (SessionControl first = cached()) {
      assertThat(hits(first, "absent")).isEmpty();
    }
    Path file = cacheFiles().get(0);
    byte[] sound = Files.readAllBytes(file);
    byte[] cleared = sound.clone();
    Arrays.fill(cleared, sound.length - 12, sound.length - 4, (byte) 0);

    for (byte[] damaged :
        List.of(
            cleared,
            new byte[0],
            Arrays.copyOf(sound, sound.length - 5),
            Arrays.copyOf(sound, 3 << 20))) {
      Files.write(file, damaged);
      try (SessionControl next = cached()) {
        assertThat(hits(next, "needle")).containsExactly(ref);
        assertThat(hits(next, "absent")).isEmpty();
      }
      assertThat(file).hasBinaryContent(sound);
    }
  }

  @Test
  void aCacheThatCannotBeWrittenChangesNoResult() throws IOException {
    SessionRef ref = said("a needle");
    said("hay");
    write(folder.resolve("cache"), "a file");

    try (SessionControl cached = cached()) {
      assertThat(hits(cached, "needle")).containsExactly(ref);
      assertThat(cached.delete(ref).deleted()).isTrue();
    }
  }

  @Test
  void anEntryGoesWithItsConversationWhoeverDeletesThat() throws IOException {
    List<SessionRef> refs = List.of(said("one"), said("two"), said("three"), said("four"));
    try (SessionControl searching = cached();
        SessionControl deleting = cached()) {
      assertThat(hits(searching, "absent")).isEmpty();
      assertThat(cacheFiles()).hasSize(4);

      deleting.delete(refs.get(0));
      assertThat(cacheFiles()).hasSize(3);
      deleting.mutateAll(SessionVerb.DELETE, List.of(SessionMutation.of(refs.get(1))));
      assertThat(cacheFiles()).hasSize(2);

      deleting.archive(refs.get(3));
      Files.delete(claude.transcript(refs.get(2)));
      assertThat(hits(searching, "absent")).isEmpty();
      assertThat(cacheFiles()).hasSize(1);
    }
  }

  @Test
  @Tag("stress")
  void processesShareTheCacheWhileConversationsGrow() throws Exception {
    List<SessionRef> refs = new ArrayList<>();
    for (int n = 0; n < Searcher.CONVERSATIONS; n++) {
      refs.add(said("needle" + n + "."));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<String>> searchers =
          Stream.generate(
                  () -> threads.submit(() -> Jvm.output(Jvm.own().command(folder, Searcher.class))))
              .limit(3)
              .toList();
      for (int turn = 0; !searchers.stream().allMatch(Future::isDone); turn++) {
        claude.addTurn(refs.get(turn % refs.size()), "more", "more");
        Thread.sleep(5);
      }

      for (Future<String> searcher : searchers) {
        assertThat(searcher.get()).isEqualTo("all found");
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** Searches for each conversation's own word, with a new control each time. */
  public static final class Searcher {
    static final int CONVERSATIONS = 30;

    private Searcher() {}

    public static void main(String[] home) {
      for (int n = 0; n < 3 * CONVERSATIONS; n++) {
        try (SessionControl control =
            LocalSessionControl.builder()
                .environment(Map.of("HOME", home[0]))
                .cacheFolder(Path.of(home[0], "cache"))
                .build()) {
          assertThat(hits(control, "needle" + n % CONVERSATIONS + ".")).hasSize(1);
        }
      }
      System.out.print("all found");
    }
  }
}
