package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.http.Http;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Imports each conversation of a backup whose newest session is not there. Hermes skips an id that
 * it has, so a repeat sends everything again and adds what is missing.
 */
final class RestoreAttempt extends ImportAttempt {
  /** A session that the import is going to get. */
  private record Planned(String id, String title, Instant startedAt, boolean ended, int messages) {
    static Planned of(ObjectNode session) {
      return new Planned(
          session.path("id").asText(),
          session.path("title").asText(""),
          Instant.ofEpochMilli((long) (session.path("started_at").asDouble() * 1000)),
          session.hasNonNull("ended_at"),
          session.path("messages").size());
    }
  }

  private final BackupContents backup;
  private final Map<SessionRow, List<Planned>> missing = new LinkedHashMap<>();

  /** The sessions that come back without their title, which Hermes wants to be unique. */
  private final Set<String> untitled = new HashSet<>();

  RestoreAttempt(Change<HermesAddress> change, Http http, BackupContents backup) {
    super(change, http);
    this.backup = backup;
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    missing.clear();
    untitled.clear();
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      for (SessionRow row : backup.rows()) {
        if (store.segment(row.ref().id()).isEmpty()) {
          List<Planned> sessions = plan(row);
          missing.put(row, sessions);
          sessions.forEach(session -> checkPlace(session, store, snapshot));
          noteChanges(row, sessions, snapshot, deadline);
        }
        look(row, store).ifPresent(snapshot::add);
      }
    }
    if (!missing.isEmpty()) {
      checkDashboard(deadline);
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      backup.rows().forEach(row -> look(row, store).ifPresent(snapshot::add));
    }
  }

  @Override
  void sessions(Chain.Sink sink, Deadline deadline) throws IOException {
    Chain.Sink titled =
        session ->
            sink.accept(
                untitled.contains(session.path("id").asText())
                    ? session.without("title")
                    : session);
    for (SessionRow row : missing.keySet()) {
      new SavedRows(backup, row).feed(new Chain(titled));
    }
  }

  /** The start of a chain has an earlier id, so the backup's row stands in for it. */
  private Optional<Observation> look(SessionRow row, DatabaseStore store) {
    Optional<Conversation> back = store.containing(row.ref().id());
    if (back.isPresent()) {
      return Optional.of(
          store.observe(Observation.Role.TARGET, back.get()).original(row.ref()).build());
    }
    List<Planned> sessions = missing.getOrDefault(row, List.of());
    List<Trace> there =
        sessions.stream()
            .flatMap(session -> store.segment(session.id()).stream())
            .map(Segment::trace)
            .toList();
    return there.isEmpty()
        ? Optional.empty()
        : Optional.of(
            observation(Observation.Role.TARGET, row)
                .traces(there)
                .lacks(
                    "%d of its %d sessions"
                        .formatted(sessions.size() - there.size(), sessions.size()))
                .build());
  }

  private List<Planned> plan(SessionRow row) {
    List<Planned> sessions = new ArrayList<>();
    try {
      new SavedRows(backup, row).feed(new Chain(session -> sessions.add(Planned.of(session))));
    } catch (Chain.TooLarge e) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          row.ref().id() + " is too large. " + e.getMessage() + " Export the backup to read it.");
    } catch (IOException e) {
      throw Checks.failure(
          Reason.BAD_ARGUMENT,
          "The backup of " + row.ref().id() + " cannot be restored: " + FileErrors.why(e) + ".",
          e);
    }
    return sessions;
  }

  /** A session that is there must be just what an earlier try has imported, or it is another's. */
  private void checkPlace(Planned session, DatabaseStore store, Snapshot.Builder snapshot) {
    Optional<Segment> there = store.segment(session.id());
    if (there.isEmpty()) {
      Optional<Segment> holder = store.titled(session.title());
      if (holder.isPresent()) {
        untitled.add(session.id());
        snapshot.notice(
            Notice.NOT_RESTORED,
            "%s comes back without its title, %s, which %s has now."
                .formatted(session.id(), Text.quoted(session.title()), holder.get().id()));
      }
    } else if (!there.get().startedAt().equals(session.startedAt())
        || !there.get().wasCompressed()
        || store.countMessages(there.get()) != session.messages()
        || goesOnElsewhere(there.get(), store)) {
      String holder = store.containing(there.get()).id();
      throw Refs.blockedBy(
          store.ref(holder),
          Reason.BLOCKED,
          "The backup's session %s is a part of %s now, and a restore never overwrites. Export the backup to read it, or move that to the trash."
              .formatted(session.id(), holder));
    }
  }

  private boolean goesOnElsewhere(Segment segment, DatabaseStore store) {
    String newest = store.containing(segment).id();
    return missing.values().stream()
        .flatMap(List::stream)
        .noneMatch(session -> session.id().equals(newest));
  }

  private void noteChanges(
      SessionRow row, List<Planned> sessions, Snapshot.Builder snapshot, Deadline deadline) {
    if (sessions.size() > 1) {
      snapshot.warning(
          "%s comes back as a chain of %d sessions, which Hermes lists as one."
              .formatted(row.ref().id(), sessions.size()));
    }
    sessions.stream()
        .filter(Planned::ended)
        .map(Planned::startedAt)
        .min(Comparator.naturalOrder())
        .flatMap(
            began ->
                Retention.of(home)
                    .onRestoring(row, began, () -> version(deadline).flatMap(Version::find)))
        .ifPresent(words -> snapshot.notice(Notice.WILL_EXPIRE, words));
  }
}
