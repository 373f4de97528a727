package dev.sessioncontrol.core.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.internal.Verbs;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Sends seeded mutations through the real pipeline from 16 threads. The full run is {@code
 * -Dfaults.mutations=1000000}, and {@code -Dfaults.seed} picks other scripts.
 */
class FaultRunTest {
  private static final int THREADS = 16;
  private static final int MUTATIONS = Integer.getInteger("faults.mutations", 2000);
  private static final long SEED = Long.getLong("faults.seed", 1);
  private static final List<HarnessId> HARNESSES =
      IntStream.range(0, 6).mapToObj(number -> HarnessId.of("faulty-" + number)).toList();

  private final Map<String, Call> calls = new ConcurrentHashMap<>();
  private final Map<String, String> firstOfEachObjection = new ConcurrentSkipListMap<>();
  private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();

  @AutoClose
  private final SessionControl control =
      LocalSessionControl.builder()
          .environment(Map.of())
          .adapters(
              HARNESSES.stream()
                  .map(id -> new FaultyHarness(id, HARNESSES.indexOf(id) % 2 == 0, calls))
                  .toList())
          .build();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void whateverGoesWrongTheCallerIsToldTheTruth() throws Exception {
    List<Future<?>> running = new ArrayList<>();
    for (int thread = 0; thread < THREADS; thread++) {
      int number = thread;
      running.add(threads.submit(() -> run(number)));
    }
    for (Future<?> each : running) {
      each.get();
    }

    if (System.getProperty("faults.mutations") != null) {
      System.out.println(
          "Seed "
              + SEED
              + ", "
              + calls.size()
              + " mutations, "
              + calls.values().stream().filter(call -> !call.beside.isEmpty()).count()
              + " beside another: "
              + tally);
    }
    assertThat(firstOfEachObjection).as("seed " + SEED).isEmpty();
    assertThat(tally).containsOnlyKeys("changed", "unchanged", "NONE", "PARTIAL", "UNKNOWN");
    List<Call> sent = calls.values().stream().filter(call -> call.timesSent > 0).toList();
    assertThat(sent).extracting(call -> call.work).contains(Call.Work.values());
    assertThat(sent).extracting(call -> call.verb).containsAll(Verbs.FIRST);
    assertThat(sent)
        .extracting(call -> call.answer)
        .containsAll(EnumSet.complementOf(EnumSet.of(Call.Answer.UNREACHABLE)));
  }

  private void run(int thread) {
    Random random = new Random(new SplittableRandom(SEED * THREADS + thread).nextLong());
    for (int left = MUTATIONS / THREADS; left > 0; ) {
      SessionVerb verb = Call.pick(random, Verbs.FIRST.toArray(SessionVerb[]::new), 0);
      HarnessId harness = HARNESSES.get(random.nextInt(HARNESSES.size()));
      List<Call> batch = new ArrayList<>();
      for (int size = Math.min(left, random.nextInt(5) == 0 ? 4 : 1); size > 0; size--) {
        if (random.nextInt(6) == 0) {
          harness = HARNESSES.get(random.nextInt(HARNESSES.size()));
        }
        Call call = new Call("call " + thread + "." + left--, verb, harness, random);
        calls.put(call.name, call);
        batch.add(call);
      }
      check(batch, send(verb, batch));
    }
  }

  private List<BatchResult<SessionMutationOutcome>> send(SessionVerb verb, List<Call> batch) {
    List<SessionMutation> mutations = batch.stream().map(Call::mutation).toList();
    if (mutations.size() > 1) {
      return control.mutateAll(verb, mutations);
    }
    try {
      return List.of(BatchResult.success(mutations.get(0), control.mutate(verb, mutations.get(0))));
    } catch (SessionControlException e) {
      return List.of(BatchResult.failure(mutations.get(0), e));
    }
  }

  private void check(List<Call> batch, List<BatchResult<SessionMutationOutcome>> results) {
    assertThat(Thread.interrupted())
        .as("the interrupt flag after %s", batch)
        .isEqualTo(
            batch.stream()
                .anyMatch(call -> call.timesSent > 0 && call.answer == Call.Answer.IS_INTERRUPTED));
    for (int i = 0; i < batch.size(); i++) {
      Call call = batch.get(i);
      BatchResult<SessionMutationOutcome> result = results.get(i);
      for (String objection : Oracle.objections(call, batch, result)) {
        firstOfEachObjection.putIfAbsent(objection, call + " -> " + result);
      }
      String kind =
          result
              .error()
              .map(error -> error.effect().name())
              .orElseGet(() -> result.orElseThrow().changed() ? "changed" : "unchanged");
      tally.merge(kind, 1, Integer::sum);
    }
  }
}
