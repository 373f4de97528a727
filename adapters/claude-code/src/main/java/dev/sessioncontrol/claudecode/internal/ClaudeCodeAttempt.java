package dev.sessioncontrol.claudecode.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.Halfway;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Observes one conversation in the home that the SDK will change. */
final class ClaudeCodeAttempt implements Attempt {
  private final ClaudeCodeHome home;
  private final SessionVerb verb;
  private final String id;
  private final SdkDoor door;
  private final Batch batch;
  private final Function<Deadline, Optional<Version>> version;
  private List<Path> closedBefore = List.of();

  ClaudeCodeAttempt(
      ClaudeCodeHome home,
      SessionVerb verb,
      String id,
      SdkDoor door,
      Batch batch,
      Function<Deadline, Optional<Version>> version) {
    this.version = version;
    this.home = home;
    this.verb = verb;
    this.id = id;
    this.door = door;
    this.batch = batch;
  }

  @Override
  public String lockKey() {
    return Folders.real(home.folder()).toString();
  }

  @Override
  public List<Path> storePaths() {
    return List.of(home.projects());
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return version.apply(deadline).map(Version::toString);
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Projects projects = Projects.of(home);
    closedBefore = projects.closed();
    List<TranscriptFile> copies = projects.transcripts(id);
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    observe(projects, copies, PinnedIds.before(verb, () -> Jobs.pins(home)))
        .ifPresentOrElse(
            seen -> snapshot.add(seen.activity(Registry.activity(home, id)).build()),
            projects::checkAllReadable);
    door.sdk().untested().ifPresent(notice -> snapshot.notice(notice.code(), notice.message()));
    if (verb == SessionVerb.DELETE) {
      KeptCopies.name(home, id, copies, snapshot, batch);
      if (copies.isEmpty()) {
        projects
            .entries(id)
            .forEach(
                folder ->
                    snapshot.warning(
                        "Only "
                            + folder
                            + " is left of it. If the SDK does not find that, remove it"
                            + " yourself."));
      }
    }
    if (copies.size() > 1) {
      String several = id + " has a transcript in " + copies.size() + " project folders";
      if (verb == SessionVerb.RENAME) {
        throw SessionControlException.of(
            Reason.BLOCKED, several + ", and the SDK may rename a stale one. Use /rename in it.");
      }
      if (verb == SessionVerb.DELETE) {
        snapshot.warning(several + ", and each delete removes one.");
      }
    }
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(Halfway.of(verb, this, before), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Projects projects = Projects.of(home);
    if (!closedBefore.containsAll(projects.closed())) {
      projects.checkAllReadable();
    }
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    observe(
            projects,
            projects.transcripts(id),
            PinnedIds.orUnknown(() -> Jobs.pins(home), unread -> {}))
        .ifPresent(seen -> snapshot.add(seen.build()));
    return snapshot.build();
  }

  private Optional<Observation.Builder> observe(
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
                Observation.builder(Observation.Role.TARGET, pins.mark(newest.row()))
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
