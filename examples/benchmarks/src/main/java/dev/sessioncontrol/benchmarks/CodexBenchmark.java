package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.it.CodexClient;
import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.RealCodex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Archiving and listing, beside Codex's own command and its app-server. */
final class CodexBenchmark {
  private static final int BATCH = 200;
  private static final String NATIVE_LOOP = "a loop of `codex archive`, native binary";
  private static final String BARE_CALLS = "the bare calls, on a fresh app-server";

  private CodexBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    try (RealCodex codex = new RealCodex(scratch.resolve("small"), RealCodex.CURRENT)) {
      List<SessionRef> threads = Stores.codex(codex, 1_000, Stores.Length.WHOLE);
      double nativeLoop = batch(codex, threads, report);
      warmDoor(codex, threads, "after 100 others", report);
      change(codex, SessionVerb.UNARCHIVE, threads.subList(0, 2 * BATCH));
      besideBareCalls(codex, threads.subList(0, BATCH), nativeLoop, report);
      warmDoor(codex, threads, "warm JVM", report);
    }
    try (RealCodex codex = new RealCodex(scratch.resolve("large"), RealCodex.CURRENT)) {
      Stores.codex(codex, 10_000, Stores.Length.WHOLE);
      newest(codex, report);
    }
  }

  static void runDelete(Path scratch, Report report) throws Exception {
    try (RealCodex codex = new RealCodex(scratch, RealCodex.CURRENT)) {
      delete(codex, Stores.codex(codex, 100_000, Stores.Length.SHORT), report);
    }
  }

  /**
   * Ours goes first, in a JVM that has done nothing yet, and pays for starting its server. Returns
   * the time of the native loop.
   */
  private static double batch(RealCodex codex, List<SessionRef> threads, Report report)
      throws Exception {
    List<SessionRef> batch = threads.subList(0, BATCH);
    double ours = Timing.once(round -> change(codex, SessionVerb.ARCHIVE, batch));
    change(codex, SessionVerb.UNARCHIVE, batch);
    report.atMost(
        "archive 200 Codex threads of 1,000, cold JVM",
        ours,
        BARE_CALLS,
        Timing.once(round -> archiveBare(codex, batch)),
        1.15);
    Path binary;
    try (Stream<Path> files = Files.walk(Lab.installed("codex-" + RealCodex.CURRENT))) {
      binary =
          files
              .filter(file -> file.toString().contains("/vendor/") && file.endsWith("bin/codex"))
              .findFirst()
              .orElseThrow();
    }
    String work = "archive 200 Codex threads of 1,000, cold JVM";
    double nativeLoop = loop(codex, binary, batch);
    report.faster(work, ours, NATIVE_LOOP, nativeLoop, 10);
    report.faster(
        work,
        ours,
        "a loop of `codex archive`, npm launcher",
        loop(codex, codex.program, batch),
        25);
    change(codex, SessionVerb.UNARCHIVE, batch);
    return nativeLoop;
  }

  private static double loop(RealCodex codex, Path program, List<SessionRef> batch)
      throws Exception {
    change(codex, SessionVerb.UNARCHIVE, batch);
    return Timing.once(
        round -> {
          for (SessionRef thread : batch) {
            codex.lab.run(program, "archive", "--", thread.id()).succeeded();
          }
        });
  }

  /** Both sides start a server for each round. Putting the threads back is not counted. */
  private static void besideBareCalls(
      RealCodex codex, List<SessionRef> batch, double nativeLoop, Report report) throws Exception {
    Timing.Work putBack = round -> change(codex, SessionVerb.UNARCHIVE, batch);
    double[] millis =
        Timing.medians(
            2,
            5,
            round -> change(codex, SessionVerb.ARCHIVE, batch),
            putBack,
            round -> archiveBare(codex, batch),
            putBack);
    String work = "archive 200 Codex threads of 1,000, warm JVM";
    report.atMost(work, millis[0], BARE_CALLS, millis[2], 1.15);
    report.faster(work, millis[0], NATIVE_LOOP, nativeLoop, 10);
  }

  private static void archiveBare(RealCodex codex, List<SessionRef> threads) throws IOException {
    try (CodexClient client = codex.client()) {
      for (SessionRef thread : threads) {
        client.call("thread/archive", Map.of("threadId", thread.id()));
      }
    }
  }

  /** Each side takes about a minute, and so is timed once. Ours starts its server too. */
  private static void delete(RealCodex codex, List<SessionRef> threads, Report report)
      throws Exception {
    try (SessionControl control =
            codex.lab.control().preferredDoor(HarnessId.CODEX, SessionDoor.Kind.RPC).build();
        CodexClient client = codex.client()) {
      // This reads what both sides will, so that neither waits for the disk.
      SessionMutation unused =
          SessionMutation.of(threads.get(2)).toBuilder().timeout(Duration.ofMinutes(5)).build();
      assertThat(control.plan(SessionVerb.DELETE, unused).changes()).isTrue();
      double[] millis =
          Timing.medians(
              0,
              1,
              round -> assertThat(control.delete(threads.get(2 * round)).changed()).isTrue(),
              round ->
                  client.call(
                      "thread/delete", Map.of("threadId", threads.get(2 * round + 1).id())));
      report.atMost("one Codex delete among 100,000", millis[0], "the bare call", millis[1], 1.5);
    }
  }

  private static void change(RealCodex codex, SessionVerb verb, List<SessionRef> threads) {
    try (SessionControl control = codex.open()) {
      assertThat(control.mutateAll(verb, threads.stream().map(SessionMutation::of).toList()))
          .allMatch(result -> result.orElseThrow().changed());
    }
  }

  private static void warmDoor(
      RealCodex codex, List<SessionRef> threads, String when, Report report) throws Exception {
    try (SessionControl control =
            codex.lab.control().preferredDoor(HarnessId.CODEX, SessionDoor.Kind.RPC).build();
        CodexClient client = codex.client()) {
      double[] millis =
          Timing.medians(
              100,
              100,
              round -> assertThat(control.archive(threads.get(2 * round)).changed()).isTrue(),
              round ->
                  client.call(
                      "thread/archive", Map.of("threadId", threads.get(2 * round + 1).id())));
      report.overhead(
          "one Codex archive of 1,000, warm door, " + when,
          millis[0],
          "the bare call",
          millis[1],
          1.5);
    }
  }

  private static void newest(RealCodex codex, Report report) throws Exception {
    try (SessionControl control = codex.open();
        CodexClient client = codex.client()) {
      SessionQuery query = SessionQuery.builder().harnesses(HarnessId.CODEX).build();
      Timing.Work ours = round -> assertThat(control.list(query).sessions()).hasSize(50);
      Timing.medians(1000, 1, ours);
      for (boolean indexOnly : List.of(false, true)) {
        Map<String, ?> params =
            Map.of("limit", 50, "sortKey", "updated_at", "useStateDbOnly", indexOnly);
        double[] millis =
            Timing.medians(
                10,
                51,
                ours,
                round -> assertThat(client.call("thread/list", params).path("data")).hasSize(50));
        report.faster(
            "newest 50 of 10,000 Codex threads",
            millis[0],
            "a warm `thread/list`" + (indexOnly ? ", `useStateDbOnly`" : ""),
            millis[1],
            indexOnly ? 4 : 30);
      }
    }
  }
}
