package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.Availability;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What each harness can do on this machine. It does no I/O, so the event thread may ask. */
final class Harnesses {
  private final List<Runnable> waiting = new ArrayList<>();
  private @Nullable List<HarnessInfo> known;

  void set(List<HarnessInfo> harnesses) {
    known = harnesses;
    waiting.forEach(Runnable::run);
  }

  void whenKnown(Runnable listener) {
    waiting.add(listener);
  }

  /** Puts a question to the harness that a row belongs to. */
  Availability ask(SessionRow row, Function<HarnessInfo, Availability> question) {
    if (known == null) {
      return Availability.unavailable("Still looking at what is installed.");
    }
    return known.stream()
        .filter(harness -> harness.id().equals(row.ref().harness()))
        .map(question)
        .findFirst()
        .orElse(Availability.unavailable("There is no adapter for " + row.ref().harness() + "."));
  }
}
