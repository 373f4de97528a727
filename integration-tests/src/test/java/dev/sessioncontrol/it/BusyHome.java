package dev.sessioncontrol.it;

import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.UUID;

/**
 * A home that fills with copies of one real conversation of Codex and one of Claude Code. Each has
 * its own id, prompt and folder, and is an hour older than the last.
 */
final class BusyHome implements AutoCloseable {
  private static final String PROMPT = "the-original-prompt";
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH-mm-ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private record Original(String id, String text) {
    static Original take(SessionRef ref, Path file) throws IOException {
      Original original = new Original(ref.id(), Files.readString(file));
      Files.delete(file);
      return original;
    }
  }

  final RealCodex codex;
  final RealClaude claude;
  final Lab lab;
  private final Original thread;
  private final Original transcript;
  private Instant time = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  BusyHome(Path folder) throws Exception {
    codex = new RealCodex(folder, RealCodex.CURRENT);
    claude = new RealClaude(folder);
    // The two labs have one home, and this one gets the variables of both.
    lab = claude.lab;
    lab.putFirstOnPath(codex.program.getParent());
    SessionRef ofCodex = codex.create(PROMPT);
    thread = Original.take(ofCodex, codex.rollouts(ofCodex).get(0));
    SessionRef ofClaude = claude.create(PROMPT);
    transcript = Original.take(ofClaude, claude.transcript(ofClaude));
  }

  SessionRef addCodex(Path cwd, String prompt) throws IOException {
    time = time.minus(Duration.ofHours(1));
    // A version 7 UUID, which starts with its time.
    String id =
        new UUID(time.toEpochMilli() << 16 | 0x7000, UUID.randomUUID().getLeastSignificantBits())
            .toString();
    String stamp = STAMP.format(time);
    Path day = codex.home.resolve("sessions/" + stamp.substring(0, 10).replace('-', '/'));
    copy(thread, day.resolve("rollout-" + stamp + "-" + id + ".jsonl"), id, cwd, prompt);
    return RealCodex.ref(id);
  }

  SessionRef addClaude(Path cwd, String prompt) throws IOException {
    time = time.minus(Duration.ofHours(1));
    String id = UUID.randomUUID().toString();
    Path project = claude.projects.resolve(cwd.toString().replaceAll("[^A-Za-z0-9]", "-"));
    copy(transcript, project.resolve(id + ".jsonl"), id, cwd, prompt);
    return RealClaude.ref(id);
  }

  /** Has Codex itself index the copies, as it does when it starts and finds no index. */
  void index() throws IOException {
    codex.removeIndex();
    codex.client().close();
  }

  @Override
  public void close() {
    try {
      claude.close();
    } finally {
      codex.close();
    }
  }

  private void copy(Original original, Path file, String id, Path cwd, String prompt)
      throws IOException {
    String text =
        original
            .text()
            .replace(original.id(), id)
            .replace(lab.project.toString(), cwd.toString())
            .replace(PROMPT, prompt)
            .replaceAll("(?<=\"timestamp\":\")[^\"]+", time.toString().replace("Z", ".000Z"));
    Files.createDirectories(file.getParent());
    Files.setLastModifiedTime(Files.writeString(file, text), FileTime.from(time));
  }
}
