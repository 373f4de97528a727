package dev.sessioncontrol.history.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Forks, trashes and restores conversations under seeded faults, through the real pipeline and real
 * backups, and holds each result against the store itself. {@code -Dfaults.mutations} and {@code
 * -Dfaults.seed} make other runs.
 */
class CopyFaultRunTest {
  private static final int MUTATIONS = Integer.getInteger("faults.mutations", 600);
  private static final long SEED = Long.getLong("faults.seed", 1);

  private final FaultyCopies harness = new FaultyCopies();
  private final Random random = new Random(new SplittableRandom(SEED).nextLong());
  private final Set<String> seen = new TreeSet<>();
  private SessionControl control;

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void whateverGoesWrongNothingIsLostAndTheCallerIsToldTheTruth(@TempDir Path folder) {
    try (SessionControl opened =
        LocalSessionControl.builder()
            .environment(Map.of())
            .backupFolder(folder)
            .adapters(harness)
            .build()) {
      control = opened;
      for (int round = 0; round < MUTATIONS / 3; round++) {
        round("chat" + round);
      }
    }

    for (String verb : List.of("FORK", "DELETE", "RESTORE")) {
      assertThat(seen)
          .contains(verb + " success", verb + " NONE", verb + " PARTIAL", verb + " UNKNOWN");
    }
  }

  private void round(String id) {
    List<String> said = List.of("why?", "because", "and " + id + "?", "so");
    Map<String, List<String>> whole =
        Map.of(id, said, id + FaultyCopies.CHILD, List.of("look", "found"));
    SessionMutation.Builder target = SessionMutation.builder(FaultyCopies.ID).session(id);

    reset(whole);
    int cut = 2 + random.nextInt(3);
    Map<String, List<String>> forked = new HashMap<>(whole);
    forked.put(FaultyCopies.FORK, said.subList(0, cut));
    send(SessionVerb.FORK, target.upTo(cut).build(), forked);

    reset(whole);
    SessionMutation trash = target.upTo(null).keepBackup(true).build();
    send(SessionVerb.DELETE, trash, Map.of());
    if (harness.store.containsKey(id)) {
      control.mutate(SessionVerb.DELETE, trash);
    }

    // A child that outlived its parent is no obstacle to the restore.
    SessionMutation restore = target.keepBackup(false).build();
    if (send(SessionVerb.RESTORE, restore, whole).work() != FaultyCopies.Work.GARBLES) {
      control.mutate(SessionVerb.RESTORE, restore);
      assertThat(harness.store).as("after a repeat, seed %d", SEED).isEqualTo(whole);
    }
    control.backups().forEach(control::discard);
  }

  private void reset(Map<String, List<String>> content) {
    harness.store.clear();
    harness.importing.clear();
    harness.store.putAll(content);
  }

  private FaultyCopies.Script send(
      SessionVerb verb, SessionMutation mutation, Map<String, List<String>> wanted) {
    FaultyCopies.Script script =
        new FaultyCopies.Script(
            pick(FaultyCopies.Work.values(), 3),
            pick(FaultyCopies.Answer.values(), 4),
            pick(FaultyCopies.Outage.values(), 12));
    Map<String, List<String>> before = Map.copyOf(harness.store);
    harness.follow(script);

    BatchResult<SessionMutationOutcome> result = control.mutateAll(verb, List.of(mutation)).get(0);

    String call = "seed %d: %s under %s gave %s".formatted(SEED, verb, script, result);
    assertThat(Thread.interrupted())
        .as(call)
        .isEqualTo(harness.timesSent > 0 && script.answer() == FaultyCopies.Answer.IS_INTERRUPTED);
    assertThat(harness.timesSent).as(call).isLessThan(2);
    Effect effect = result.error().map(SessionControlException::effect).orElse(null);
    if (effect == null) {
      assertThat(harness.store).as(call).isEqualTo(wanted);
    } else if (effect == Effect.NONE) {
      assertThat(harness.store).as(call).isEqualTo(before);
    } else if (effect == Effect.PARTIAL) {
      assertThat(harness.store).as(call).isNotEqualTo(before).isNotEqualTo(wanted);
    }
    if (script.equals(FaultyCopies.Script.SOUND)) {
      assertThat(effect).as(call).isNull();
    }
    seen.add(verb + " " + (effect == null ? "success" : effect));
    harness.follow(FaultyCopies.Script.SOUND);
    return script;
  }

  /** The first choice is the sound one, and has some further lots. */
  private <T> T pick(T[] choices, int furtherLots) {
    return choices[Math.max(0, random.nextInt(choices.length + furtherLots) - furtherLots)];
  }
}
