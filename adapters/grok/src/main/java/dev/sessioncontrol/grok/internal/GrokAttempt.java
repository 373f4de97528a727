package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Door;
import dev.sessioncontrol.support.internal.Halfway;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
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
  private @Nullable Summary target;

  GrokAttempt(GrokHome home, SessionVerb verb, String id, Door door) {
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
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    List<Summary> found = GrokStore.summariesOf(home, id, deadline);
    if (found.isEmpty()) {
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
      Path prompts = summary.folder().resolveSibling("prompt_history.jsonl");
      if (StoreFiles.exists(prompts)) {
        snapshot.warning("Grok keeps the prompts that were typed in " + prompts + ".");
      }
    }
    return snapshot.add(observe(summary).activity(OpenSessions.activity(home, id)).build()).build();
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
        .ifPresent(now -> snapshot.add(observe(now).build()));
    return snapshot.build();
  }

  private static Observation.Builder observe(Summary summary) {
    Stream<String> files =
        Stream.of(Summary.FILE, GrokTranscript.FILE, "chat_history.jsonl")
            .filter(name -> StoreFiles.exists(summary.folder().resolve(name)));
    return Observation.builder(Role.TARGET, summary.row())
        .traces(
            Stream.concat(Stream.of("folder"), files)
                .map(part -> Trace.of(part, Trace.Place.ACTIVE, "in place"))
                .toList())
        .storedTitle(summary.givenTitle());
  }
}
