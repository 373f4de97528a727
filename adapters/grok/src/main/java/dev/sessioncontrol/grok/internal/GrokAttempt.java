package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Observes a session's folder in the home that a door will change. */
final class GrokAttempt extends AbstractAttempt<GrokHome> {
  private final String id;
  private @Nullable SummaryFile target;

  GrokAttempt(Change<GrokHome> change, Door door) {
    super(change, door);
    this.id = change.id();
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    SummaryFile summary = GrokStore.toChange(home, id, verb, deadline).orElse(null);
    if (summary == null) {
      if (verb == SessionVerb.DELETE) {
        checkNothingIsLeft(deadline);
      }
      return;
    }
    target = summary;
    if (verb == SessionVerb.DELETE) {
      snapshot.warning(
          "If Grok is signed in, it deletes the copy in xAI's cloud too. That is not read back.");
      KeptCopies.name(home, summary, snapshot, deadline);
    }
    Observation.Builder seen =
        observe(summary, PinnedIds.before(verb, () -> DashboardPins.read(home, deadline)));
    snapshot.add(seen.activity(activity(home, id)).useMark(logSize(summary)).build());
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    SummaryFile was = Objects.requireNonNull(target);
    // A folder that has lost only its summary is half a delete. One that has moved is none.
    GrokStore.summariesOf(home, id, deadline).stream()
        .findFirst()
        .or(() -> Optional.of(was).filter(summary -> StoreFiles.exists(summary.folder())))
        .map(now -> observe(now, PinnedIds.orUnknown(() -> DashboardPins.read(home, deadline))))
        .ifPresent(seen -> snapshot.add(seen.build()));
  }

  /** Grok removes a folder's files in no order, and cannot find one that has lost its summary. */
  private void checkNothingIsLeft(Deadline deadline) {
    for (Path folder : GrokStore.foldersOf(home, id, deadline)) {
      if (!StoreFiles.entries(folder).isEmpty()) {
        throw SessionControlException.of(
            Reason.NO_DOOR,
            "This session has lost its summary, as when a delete is cut short, so Grok cannot find"
                + " it. Remove what is left of it yourself: "
                + folder
                + ".");
      }
    }
  }

  /**
   * Looks in Grok's register of the sessions that are open in a terminal, where a crash leaves its
   * entry behind. Never answers idle, since not every client of Grok's registers, and an entry does
   * not name its machine.
   */
  static Activity activity(GrokHome home, String id) {
    Path register = home.folder().resolve("active_sessions.json");
    for (JsonNode entry : Json.parse(StoreFiles.readSettings(register))) {
      if (entry.path("session_id").asText().equals(id)
          && RunningProcess.stillRuns(
              entry.path("pid").asLong(), Json.time(entry.path("opened_at")))) {
        return Activity.BUSY;
      }
    }
    return Activity.UNKNOWN;
  }

  /** The log grows with every part of a turn, whereas the summary is saved now and then. */
  private static String logSize(SummaryFile summary) {
    return Long.toString(
        StoreFiles.stat(summary.folder().resolve(GrokTranscript.FILE))
            .map(BasicFileAttributes::size)
            .orElse(0L));
  }

  static Observation.Builder observe(SummaryFile summary, PinnedIds pins) {
    Stream<String> files =
        Stream.of(SummaryFile.FILE, GrokTranscript.FILE, ChatHistory.FILE)
            .filter(name -> StoreFiles.exists(summary.folder().resolve(name)));
    return observation(Role.TARGET, pins.mark(summary.row()))
        .traces(
            Stream.concat(Stream.of("folder"), files)
                .map(part -> Trace.of(part, Trace.Place.ACTIVE, "in place"))
                .toList())
        .storedTitle(summary.givenTitle());
  }
}
