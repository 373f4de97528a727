package dev.sessioncontrol.nativestore.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace.Place;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Observes and changes one conversation's files, holding the store's lock from first look to last.
 */
final class NativeAttempt extends AbstractAttempt<NativeHome> {
  private final Layout layout = home.layout();
  private final FileOperations files;
  private final String name = change.id();
  private Family family = new Family(layout, name, List.of());
  private @Nullable StoreLock lock;

  NativeAttempt(Change<NativeHome> change, FileOperations files) {
    super(change);

    this.files = files;
  }

  @Override
  protected Door door() {
    return Door.of(
        "supercode store " + verb.wireName() + " " + ShellWords.quote(name),
        (halfway, deadline) -> changeFiles(deadline));
  }

  /** The library makes the change itself, so supercode is not run to learn its version. */
  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.empty();
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Set<String> candidates =
        change.batch().once(FileNames.class, layout, () -> new FileNames(layout)).extending(name);
    // Taking the lock would create a store that is not there.
    if (StoreFiles.stat(layout.root()).isEmpty()) {
      return;
    }
    if (lock == null && !change.batch().dryRun()) {
      lock = StoreLock.acquire(layout, deadline);
    }
    family = Family.read(layout, name, candidates);
    if (family.isEmpty() || family.isMisspelt()) {
      return;
    }

    Meta meta = Meta.of(family);
    Optional.ofNullable(meta.damage()).ifPresent(snapshot::warning);
    Ownership ownership = new Ownership(layout);
    for (Family.Member file : Family.present(layout, candidates).toList()) {
      Optional<String> owner = ownership.ownerOf(file.fileName());
      if (owner.filter(other -> !other.equals(name) && !layout.hasMeta(other)).isPresent()) {
        snapshot.warning(
            file.fileName() + " seems to belong to another conversation, and is left alone.");
      }
    }
    for (Family.Member file : family.members()) {
      if (verb == SessionVerb.DELETE && file.attributes().isSymbolicLink()) {
        snapshot.notice(
            Notice.COPY_REMAINS, file.fileName() + " is a link. What it points to stays.");
      }
    }
    // Only supercode writes a journal, and it takes no lock that would show it.
    Activity activity =
        family.member(Layout.JOURNAL).isPresent() ? Activity.UNKNOWN : Activity.IDLE;
    snapshot.add(
        describe(family, meta)
            .incarnation(incarnation(meta))
            .activity(activity)
            .useMark(useMark())
            .build());
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Family now = family.reread();
    if (!now.isEmpty()) {
      // Under the lock nobody can have reused the name: whatever is left is of the same one.
      snapshot.add(
          describe(now, Meta.of(now))
              .incarnation(before.target().orElseThrow().incarnation())
              .build());
    }
  }

  @Override
  public void close() {
    if (lock != null) {
      lock.close();
    }
  }

  /** Moves, removes or rewrites the files that were observed. */
  private Receipt changeFiles(Deadline deadline) {
    try {
      return switch (verb) {
        case ARCHIVE -> moveTo(Place.ARCHIVED, deadline);
        case UNARCHIVE -> moveTo(Place.ACTIVE, deadline);
        case DELETE -> delete(deadline);
        case RENAME -> rename();
        case NEW, RESET, FORK, RESTORE ->
            throw new IllegalArgumentException(verb + " is not prepared here.");
      };
    } catch (IOException e) {
      SessionControlException failure = WriteErrors.cannotWrite(layout, e, Effect.UNKNOWN);
      // A repeat cannot help text that UTF-8 cannot hold.
      String advice = e instanceof CharacterCodingException ? "" : " A repeat finishes the job.";
      return Receipt.refused(failure.reason(), failure.getMessage() + advice);
    } catch (SessionControlException e) {
      return Receipt.refused(e.reason(), e.getMessage());
    }
  }

  private Receipt moveTo(Place place, Deadline deadline) throws IOException {
    List<Family.Member> moving =
        family.metaLast().stream().filter(member -> member.place() != place).toList();
    for (Family.Member member : moving) {
      if (member.attributes().isSymbolicLink()
          && !Files.readSymbolicLink(member.path()).isAbsolute()) {
        return Receipt.notSent(
            Reason.BLOCKED,
            member.fileName()
                + " is a relative link, which a move would break. Make it absolute first.");
      }
      Path target = layout.file(place, member.fileName());
      if (StoreFiles.exists(target)
          && !(Files.isRegularFile(target)
              && member.attributes().isRegularFile()
              && Files.mismatch(member.path(), target) < 0)) {
        return Receipt.notSent(
            Reason.BLOCKED,
            "Both folders have a "
                + member.fileName()
                + ", and they differ. Remove the one that you do not want, or delete the"
                + " conversation.");
      }
    }
    for (Family.Member member : moving) {
      deadline.check("moving the files of " + name);
      files.move(member.path(), layout.file(place, member.fileName()));
    }
    return Receipt.ok();
  }

  private Receipt delete(Deadline deadline) throws IOException {
    requireNonNull(lock).removeDraft(files);
    // supercode builds this again from the transcripts that remain.
    files.remove(layout.root().resolve(Layout.LISTING_CACHE));
    for (Family.Member member : family.metaLast()) {
      deadline.check("removing the files of " + name);
      files.remove(member.path());
    }
    return Receipt.ok();
  }

  private Receipt rename() throws IOException {
    Place place = family.place();
    requireNonNull(lock)
        .replace(
            files,
            layout.file(place, name + Layout.META),
            Meta.of(family).with(name, change.title(), place));
    return Receipt.ok();
  }

  /** supercode records no time of creation, so for its conversations any rewrite counts. */
  private String incarnation(Meta meta) {
    Instant created = meta.createdAt(name);
    return created != null
        ? created.toString()
        : family
            .member(Layout.META)
            .map(file -> file.attributes().lastModifiedTime().toString())
            .orElse("");
  }

  /** A turn that is under way is in the journal before it is in the transcript. */
  private String useMark() {
    return family
        .member(Layout.JOURNAL)
        .map(journal -> "a journal of " + journal.attributes().size())
        .orElse("no journal");
  }

  static Observation.Builder describe(Family family, Meta meta) {
    return observation(Observation.Role.TARGET, family.row(meta))
        .traces(family.members().stream().map(Family.Member::trace).toList())
        .storedTitle(meta.title());
  }
}
