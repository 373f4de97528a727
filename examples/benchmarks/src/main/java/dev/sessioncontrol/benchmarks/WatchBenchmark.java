package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.RealClaude;
import dev.sessioncontrol.it.RealCodex;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * What a watch of one folder costs while nothing happens, and how soon it sees a change, in a store
 * of files and in a database. The folder has one conversation, so a listing must go through all.
 */
final class WatchBenchmark {
  private static final int CHANGES = 9;
  private static final List<Integer> SIZES = List.of(21_000, 100_000);

  /** The time for which the watch is left alone. It looks twice at a small store in that time. */
  private static final Duration IDLE = Duration.ofMinutes(1);

  private interface Rename {
    void to(String title) throws Exception;
  }

  private WatchBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {

    Path cwd = Files.createDirectory(scratch.resolve("watched")).toRealPath();
    for (int size : SIZES) {
      String store = String.format(Locale.ROOT, "%,d of ", size);
      try (RealClaude claude = new RealClaude(scratch.resolve("claude-" + size))) {
        Stores.claudeCode(claude, size - 1, false);
        Rename rename = transcriptIn(cwd, claude);
        measure(store + HarnessId.CLAUDE_CODE, claude.lab, cwd, rename, report);
      }
      try (RealCodex codex = new RealCodex(scratch.resolve("codex-" + size), RealCodex.CURRENT)) {
        Rename rename =
            threadIn(cwd, codex, Stores.codex(codex, size, Stores.Length.EMPTY).get(size / 2));
        measure(store + HarnessId.CODEX, codex.lab, cwd, rename, report);
      }
    }
  }

  private static Rename transcriptIn(Path cwd, RealClaude claude) throws Exception {
    Path project = Files.createDirectory(claude.projects.resolve("-watched"));
    Path file = project.resolve(UUID.randomUUID() + ".jsonl");
    Files.writeString(
        file,
        """
        {"type":"user","cwd":"%s","message":{"role":"user","content":"hello"}}
        """
            .formatted(cwd));
    return title ->
        Files.writeString(
            file,
            "{\"type\":\"custom-title\",\"customTitle\":\"" + title + "\"}\n",
            StandardOpenOption.APPEND);
  }

  private static Rename threadIn(Path cwd, RealCodex codex, SessionRef thread) throws Exception {
    Lab.sql(codex.index(), "UPDATE threads SET cwd = ? WHERE id = ?", cwd.toString(), thread.id());
    return title ->
        Lab.sql(codex.index(), "UPDATE threads SET title = ? WHERE id = ?", title, thread.id());
  }

  /** The watch is of every harness, as an IDE's is, and the time is that of the whole process. */
  private static void measure(String store, Lab lab, Path cwd, Rename rename, Report report)
      throws Exception {
    Titles titles = new Titles();
    try (SessionControl control = lab.control().timeout(Duration.ofMinutes(5)).build()) {
      control.watch(SessionQuery.builder().cwd(cwd).build(), titles);
      titles.next();
      // A heap that is full of the stores' making costs the collector time even at rest.
      System.gc();
      // The compiler and the collector are still busy with the first listing.
      Thread.sleep(IDLE.toMillis() / 4);
      Duration before = processorTime();
      double idle = Timing.once(round -> Thread.sleep(IDLE.toMillis()));
      double used = processorTime().minus(before).toNanos() / 1e6;
      report.shareOfACore("an idle watch with a `cwd`, on " + store, used, idle, 0.5);

      double[] millis = new double[CHANGES];
      for (int i = 0; i < CHANGES; i++) {
        String title = "title " + i;
        rename.to(title);
        millis[i] = Timing.once(round -> assertThat(titles.next()).isEqualTo(title));
        Thread.sleep(IDLE.toMillis() / 60);
      }
      report.within(
          "the same watch sees a change, the slowest of " + CHANGES,
          Arrays.stream(millis).max().orElseThrow(),
          300);
    }
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static final class Titles implements SessionListener {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    String next() throws InterruptedException {
      String title = heard.poll(5, TimeUnit.MINUTES);
      if (title == null) {
        throw new IllegalStateException("The watch has said nothing for five minutes.");
      }
      return title;
    }

    @Override
    public void onRows(List<SessionRow> rows) {
      rows.forEach(this::onChanged);
    }

    @Override
    public void onAdded(SessionRow row) {
      onChanged(row);
    }

    @Override
    public void onChanged(SessionRow row) {
      heard.add(row.title().orElse(""));
    }

    @Override
    public void onRemoved(SessionRow row) {
      heard.add("removed");
    }
  }
}
