package dev.sessioncontrol.kimi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells whether a turn is running. Kimi Code takes no lock on a session, so one that is merely open
 * does not show, and a crash too leaves a turn with no end.
 */
final class Use {
  /** A fork of a running session has that turn's start, and then the last of these. */
  private static final Set<String> BOUNDS = Set.of("turn.prompt", "turn.ended", "forked");

  private Use() {}

  /** It is busy if its last turn has no end, and a Kimi Code that may have begun it still runs. */
  static Activity of(KimiHome home, StateFile state, Deadline deadline) {
    Optional<Instant> begun =
        JsonLines.readIfPresent(Wire.of(state.folder()), lines -> startOfOpenTurn(lines, deadline));
    boolean isRunning =
        begun.isPresent()
            && Stream.concat(servers(home), inFolderOf(state.row()))
                .anyMatch(pid -> RunningProcess.stillRuns(pid, begun.get()));
    return isRunning ? Activity.BUSY : Activity.UNKNOWN;
  }

  private static Optional<Instant> startOfOpenTurn(JsonLines lines, Deadline deadline)
      throws IOException {
    for (Line at = lines.lineBefore(lines.size()); at != null; at = lines.lineBefore(at.start())) {
      deadline.check("looking for a running turn");
      JsonNode record = lines.parse(at, Set.of("type", "time"));
      String type = record.path("type").asText();
      if (BOUNDS.contains(type)) {
        return Optional.ofNullable(
            type.equals("turn.prompt") ? Json.time(record.path("time")) : null);
      }
    }
    return Optional.empty();
  }

  private static Stream<Long> servers(KimiHome home) {
    return StoreFiles.entries(home.folder().resolve("server/instances")).stream()
        .flatMap(
            file ->
                Stream.ofNullable(
                    Json.count(Json.parse(StoreFiles.readSettings(file)).path("pid"))));
  }

  /** Kimi Code replaces its arguments with its name, so only its folder says what it works on. */
  private static Stream<Long> inFolderOf(SessionRow row) {
    return RunningProcess.all()
        // The name first, since on macOS each folder costs a run of lsof.
        .filter(process -> process.name().filter("kimi-code"::equals).isPresent())
        .filter(process -> row.cwd().isPresent() && process.folder().equals(row.cwd()))
        .map(RunningProcess::pid);
  }
}
