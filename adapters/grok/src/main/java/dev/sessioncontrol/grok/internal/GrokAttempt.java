package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.Halfway;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Observes a session's folder in the home that a door will change. */
final class GrokAttempt implements Attempt {
  private final GrokHome home;
  private final SessionVerb verb;
  private final String id;
  private final Door door;
  private final Version version;
  private @Nullable Summary target;

  GrokAttempt(GrokHome home, SessionVerb verb, String id, Door door, Version version) {
    this.version = version;
    this.home = home;
    this.verb = verb;
    this.id = id;
    this.door = door;
  }

  @Override
  public String lockKey() {
    return Folders.real(home.folder()).toString();
  }

  @Override
  public List<Path> storePaths() {
    return List.of(home.sessions());
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.of(version.toString());
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    List<Summary> found = GrokStore.summariesOf(home, id, deadline);
    if (found.isEmpty()) {
      if (verb == SessionVerb.DELETE) {
        checkNothingIsLeft(deadline);
      }
      return snapshot.build();
    }
    if (found.size() > 1) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Both %s and %s have this id, and Grok might pick either. Move one of them away."
              .formatted(found.get(0).folder(), found.get(1).folder()));
    }
    Summary summary = found.get(0);
    if (summary.hidden()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Grok cannot "
              + verb.wireName()
              + " a session that it hides, such as a subagent's. Its files are in "
              + summary.folder()
              + ".");
    }
    target = summary;
    if (verb == SessionVerb.DELETE) {
      snapshot.warning(
          "If Grok is signed in, it deletes the copy in xAI's cloud too. That is not read back.");
      KeptCopies.name(home, summary, snapshot, deadline);
    }
    Observation.Builder seen =
        observe(summary, PinnedIds.before(verb, () -> Dashboard.pins(home, deadline)));
    return snapshot
        .add(seen.activity(OpenSessions.activity(home, id)).useMark(logSize(summary)).build())
        .build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(Halfway.of(verb, this, before), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Summary was = Objects.requireNonNull(target);
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    // A folder that has lost only its summary is half a delete. One that has moved is none.
    GrokStore.summariesOf(home, id, deadline).stream()
        .findFirst()
        .or(() -> Optional.of(was).filter(summary -> StoreFiles.exists(summary.folder())))
        .ifPresent(
            now ->
                snapshot.add(
                    observe(
                            now,
                            PinnedIds.orUnknown(() -> Dashboard.pins(home, deadline), unread -> {}))
                        .build()));
    return snapshot.build();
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

  /** The log grows with every part of a turn, whereas the summary is saved now and then. */
  private static String logSize(Summary summary) {
    return Long.toString(
        StoreFiles.stat(summary.folder().resolve(GrokTranscript.FILE))
            .map(BasicFileAttributes::size)
            .orElse(0L));
  }

  private static Observation.Builder observe(Summary summary, PinnedIds pins) {
    Stream<String> files =
        Stream.of(Summary.FILE, GrokTranscript.FILE, "chat_history.jsonl")
            .filter(name -> StoreFiles.exists(summary.folder().resolve(name)));
    return Observation.builder(Role.TARGET, pins.mark(summary.row()))
        .traces(
            Stream.concat(Stream.of("folder"), files)
                .map(part -> Trace.of(part, Trace.Place.ACTIVE, "in place"))
                .toList())
        .storedTitle(summary.givenTitle());
  }
}
