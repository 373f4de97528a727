package dev.sessioncontrol.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Writes made-up Claude Code transcripts, the same for the same count. A few are large and most are
 * small. Most bytes are the output of tools, which is stored twice, and each line of an answer
 * repeats its tokens, as Claude Code has it.
 */
final class Corpus {
  /** It is in the first prompt of one conversation in {@link #ONE_IN}. */
  static final String RARE = "quokkaflux";

  static final int ONE_IN = 500;
  private static final int MEAN_BYTES = 143_000;
  private static final String RECORD =
      """
      {"parentUuid":%s,"isSidechain":false,%s,"uuid":"%s","timestamp":"%s","userType":"external","cwd":"%s","sessionId":"%s","version":"2.1.358","gitBranch":"main"}
      """;
  private static final String ANSWER =
      """
      "type":"assistant","message":{"id":"msg_%s","type":"message","role":"assistant","model":"claude-sonnet-4-5-20250929","content":[%s],\
      "usage":{"input_tokens":%s,"cache_creation_input_tokens":%s,"cache_read_input_tokens":%s,"output_tokens":%s}},"requestId":"req_%1$s"\
      """;
  private static final String RESULT =
      """
      "type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%s","type":"tool_result","content":%s}]},\
      "toolUseResult":{"stdout":%2$s,"stderr":"","interrupted":false}\
      """;

  private final Random random = new Random(1);
  private final MadeUpText text = new MadeUpText(random);
  private final StringBuilder lines = new StringBuilder();
  private long tokens;
  private String session = "";
  private String cwd = "";
  private String parent = "";
  private Instant time = Instant.EPOCH;

  private Corpus() {}

  /** Fills the store of a home, and returns the sum of all its tokens. */
  static long write(Path home, int count) throws IOException {
    Corpus corpus = new Corpus();
    double[] weights =
        DoubleStream.generate(() -> corpus.text.around(1, 1.3)).limit(count).toArray();
    double bytesForWeight = (double) MEAN_BYTES * count / DoubleStream.of(weights).sum();
    for (int n = 0; n < count; n++) {
      corpus.conversation(
          home.resolve(".claude/projects"), weights[n] * bytesForWeight, n % ONE_IN == 0);
    }
    return corpus.tokens;
  }

  private void conversation(Path projects, double size, boolean hasRareWord) throws IOException {
    session = id();
    cwd = "/home/dev/project" + (int) text.around(2, 1.5) % 40;
    parent = "null";
    time = Instant.parse("2026-06-01T00:00:00.001Z").plusSeconds(random.nextInt(180 * 86_400));
    lines.setLength(0);
    boolean chinese = random.nextInt(20) == 0;
    DoubleFunction<String> speech = length -> chinese ? text.chinese(length) : text.prose(length);
    while (lines.length() < size) {
      String prompt =
          speech.apply(text.around(150, 0.9)) + (hasRareWord && lines.isEmpty() ? " " + RARE : "");
      add("\"type\":\"user\",\"message\":{\"role\":\"user\",\"content\":" + quoted(prompt) + "}");
      for (int calls = 1 + random.nextInt(8); calls > 0 && lines.length() < size; calls--) {
        useTool(speech);
      }
      answer(List.of(said(speech.apply(text.around(540, 0.7)))));
    }
    Path file =
        Files.createDirectories(projects.resolve(cwd.replace('/', '-')))
            .resolve(session + ".jsonl");
    Files.setLastModifiedTime(Files.writeString(file, lines), FileTime.from(time));
  }

  private void useTool(DoubleFunction<String> speech) {
    String call = text.hex(24);
    List<String> blocks = new ArrayList<>();
    if (random.nextInt(5) == 0) {
      blocks.add(
          "{\"type\":\"thinking\",\"thinking\":%s,\"signature\":\"%s\"}"
              .formatted(quoted(text.prose(400)), text.hex(400)));
    }
    if (random.nextInt(5) < 2) {
      blocks.add(said(speech.apply(120)));
    }
    blocks.add(
        "{\"type\":\"tool_use\",\"id\":\"toolu_%s\",\"name\":\"Read\",\"input\":{\"file_path\":\"%s\"}}"
            .formatted(call, text.path()));
    answer(blocks);
    add(RESULT.formatted(call, quoted(text.output(Math.min(30_000, text.around(1480, 1.1))))));
  }

  private void answer(List<String> blocks) {
    String call = text.hex(24);
    int[] counts = {
      1 + random.nextInt(50),
      random.nextInt(4000),
      9000 + random.nextInt(140_000),
      20 + random.nextInt(900)
    };
    tokens += IntStream.of(counts).sum();
    blocks.forEach(
        block -> add(ANSWER.formatted(call, block, counts[0], counts[1], counts[2], counts[3])));
  }

  private void add(String fields) {
    String id = id();
    time = time.plusSeconds(1 + random.nextInt(40));
    lines.append(RECORD.formatted(parent, fields, id, time, cwd, session));
    parent = quoted(id);
  }

  private String id() {
    return UUID.nameUUIDFromBytes(text.hex(32).getBytes(UTF_8)).toString();
  }

  private static String said(String words) {
    return "{\"type\":\"text\",\"text\":" + quoted(words) + "}";
  }

  private static String quoted(String words) {
    return '"' + words.replace("\"", "\\\"").replace("\n", "\\n").replace("\t", "\\t") + '"';
  }
}
