package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * What the store shows of a session's newest turn.
 *
 * @param isOpen whether it is as a running turn leaves it. So does one whose process died
 * @param lastStep when a process last began a part of it
 * @param mark text that every turn changes
 * @param unrecordedUse the time of a turn that the session's own time does not show
 * @param isOfSecondEngine whether version 1's second engine made it
 */
record LastTurn(
    boolean isOpen,
    Optional<Instant> lastStep,
    String mark,
    Optional<Instant> unrecordedUse,
    boolean isOfSecondEngine) {
  /** The second engine also stores notes as messages, such as that the model was switched. */
  static final List<String> TURN_TYPES = List.of("user", "assistant", "shell");

  /**
   * Reads version 1's newest messages. It has two engines, behind {@code /session} and {@code
   * /api/session}. Each keeps its own messages, and neither shows the other's turns.
   *
   * @param classic of the first engine, or a missing node
   * @param api of the second, with one of the {@link #TURN_TYPES}, or a missing node
   */
  static LastTurn ofEngines(JsonNode classic, JsonNode api) {
    // The second engine stores no message for the next step until the model starts to answer.
    boolean betweenSteps = api.path("finish").asText().equals("tool-calls") && !api.has("error");
    return new LastTurn(
        isUnfinished(classic) || isUnfinished(api) || betweenSteps,
        Stream.of(classic, api)
            .flatMap(message -> Stream.ofNullable(Json.time(message.at("/time/created"))))
            .max(Instant::compareTo),
        classic.path("id").asText() + " " + api.path("id").asText(),
        Optional.ofNullable(Json.time(api.at("/time/created"))),
        api.at("/time/created").asLong() > classic.at("/time/created").asLong());
  }

  /** Reads version 2's times of when a session last became busy and idle; 0 for never. */
  static LastTurn ofTimes(long busy, long idle) {
    return new LastTurn(
        busy > idle,
        Optional.of(Instant.ofEpochMilli(busy)),
        Long.toString(busy),
        Optional.empty(),
        false);
  }

  /** Returns whether version 1's second engine has made any turn of the session. */
  boolean hasSecondEngine() {
    return unrecordedUse.isPresent();
  }

  /**
   * Returns whether it is open only because its process died: each one that now has the database
   * open was started after its last step. A process that takes a turn up stores a new step.
   */
  boolean isAbandonedIn(DatabaseStore database) {
    LongPredicate cannotRunIt =
        pid -> database.processes().pids().contains(pid) || startedAfterLastStep(pid);
    return isOpen
        && LockTable.countOthers(Path.of(database.location() + "-shm"), cannotRunIt)
            .equals(Optional.of(0L));
  }

  /** A start that is unknown, or lies in the future by this clock, shows nothing. */
  private boolean startedAfterLastStep(long pid) {
    return RunningProcess.of(pid)
        .flatMap(process -> process.info().startInstant())
        .filter(start -> start.isBefore(Instant.now()))
        .flatMap(start -> lastStep.filter(start::isAfter))
        .isPresent();
  }

  private static boolean isUnfinished(JsonNode message) {
    return message.isObject() && !message.at("/time/completed").isNumber();
  }
}
