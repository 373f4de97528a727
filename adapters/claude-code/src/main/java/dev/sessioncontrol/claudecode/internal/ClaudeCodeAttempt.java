package dev.sessioncontrol.claudecode.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Observes one conversation in the home that the SDK or {@code claude} will change. */
final class ClaudeCodeAttempt extends AbstractAttempt<ClaudeCodeHome> {
  private final String id = change.id();
  private final List<Notice> ofDoor;
  private List<Path> closedBefore = List.of();

  ClaudeCodeAttempt(Change<ClaudeCodeHome> change, Door door, List<Notice> ofDoor) {
    super(change, door);

    this.ofDoor = ofDoor;
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Projects projects = Projects.of(home);
    closedBefore = projects.closed();
    List<TranscriptFile> copies = projects.transcripts(id);
    describe(projects, copies, PinnedIds.before(verb, () -> Jobs.pins(home)))
        .ifPresentOrElse(
            seen -> snapshot.add(seen.activity(Registry.activity(home, id)).build()),
            projects::checkAllReadable);
    ofDoor.forEach(notice -> snapshot.notice(notice.code(), notice.message()));
    if (verb == SessionVerb.DELETE) {
      KeptCopies.name(change, copies, snapshot);
      if (copies.isEmpty()) {
        for (Path folder : projects.entries(id)) {
          snapshot.warning(
              "Only "
                  + folder
                  + " is left of it. If the SDK does not find that, remove it yourself.");
        }
      }
    }
    if (verb == SessionVerb.RENAME && !copies.isEmpty()) {
      warnOfNewDate(copies.get(0), snapshot);
    }
    if (copies.size() > 1) {
      String several = id + " has a transcript in " + copies.size() + " project folders";
      if (verb == SessionVerb.RENAME) {
        throw SessionControlException.of(
            Reason.BLOCKED, several + ", and a stale one may get the title. Use /rename in it.");
      }
      if (verb == SessionVerb.DELETE) {
        snapshot.warning(several + ", and each delete removes one.");
      }
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Projects projects = Projects.of(home);
    if (!closedBefore.containsAll(projects.closed())) {
      projects.checkAllReadable();
    }
    describe(projects, projects.transcripts(id), PinnedIds.orUnknown(() -> Jobs.pins(home)))
        .ifPresent(seen -> snapshot.add(seen.build()));
  }

  private static void warnOfNewDate(TranscriptFile file, Snapshot.Builder snapshot) {
    Instant used = file.key().updatedAt();
    if (used.isBefore(Instant.now().minus(Duration.ofDays(1)))) {
      snapshot.warning(
          "A rename writes to the transcript, so this conversation, last changed at "
              + used.truncatedTo(ChronoUnit.SECONDS)
              + ", then counts as today's: in listings, for a prune and for Claude Code's"
              + " clean-up.");
    }
  }

  private Optional<Observation.Builder> describe(
      Projects projects, List<TranscriptFile> copies, PinnedIds pins) {
    RowReader reader = RowReader.fresh();
    List<RowReader.Stored> stored = copies.stream().map(reader::read).toList();
    List<Trace> traces = new ArrayList<>();
    for (int i = 0; i < copies.size(); i++) {
      traces.add(
          Trace.flag(
              "transcript in " + project(copies.get(i).path()), stored.get(i).row().archived()));
    }
    // The folder holds subagents' transcripts and tool output, so a delete is not done before it
    // goes.
    List<Path> folders =
        verb == SessionVerb.DELETE
            ? projects.entries(id).stream().filter(Files::isDirectory).toList()
            : List.of();
    for (Path folder : folders) {
      traces.add(Trace.of("folder in " + project(folder), Trace.Place.ACTIVE, "present"));
    }
    return stored.stream()
        .findFirst()
        .or(() -> folders.stream().findFirst().map(this::leftOver))
        .map(
            newest ->
                observation(Observation.Role.TARGET, pins.mark(newest.row()))
                    .storedTitle(newest.customTitle())
                    .traces(traces));
  }

  private RowReader.Stored leftOver(Path folder) {
    Instant changed = StoreFiles.stat(folder).map(StoreFiles::modified).orElse(Instant.EPOCH);
    return new RowReader.Stored(
        SessionRow.builder(SessionRef.of(HarnessId.CLAUDE_CODE, id), changed).build(), "", false);
  }

  private static String project(Path entry) {
    return StoreFiles.name(requireNonNull(entry.getParent()));
  }
}
