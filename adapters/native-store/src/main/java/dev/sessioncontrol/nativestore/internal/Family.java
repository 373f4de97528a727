package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.spi.Trace.Place;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The files of one conversation, in both folders, as they are now. */
record Family(Layout layout, String name, List<Member> members) {
  record Member(String fileName, Place place, Path path, BasicFileAttributes attributes) {
    Trace trace() {
      return Trace.of(
          fileName, place, place == Place.ARCHIVED ? "in archived/" : "in the active folder");
    }
  }

  /** Reads the known members by key, and the others among names that were seen earlier. */
  static Family read(Layout layout, String name, Collection<String> seen) {
    Set<String> candidates = new TreeSet<>(seen);
    candidates.add(name + Layout.TRANSCRIPT);
    Ownership.SUFFIXES.forEach(suffix -> candidates.add(name + suffix));
    return among(layout, name, candidates);
  }

  /** Reads those of some files that are there and belong to the conversation. */
  static Family among(Layout layout, String name, Collection<String> candidates) {
    Ownership ownership = new Ownership(layout);
    List<Member> members =
        present(layout, candidates)
            .filter(member -> ownership.ownerOf(member.fileName()).equals(Optional.of(name)))
            .toList();
    return new Family(layout, name, members);
  }

  /** Looks again for exactly these files, whoever would seem to own them now. */
  Family reread() {
    Set<String> names = new TreeSet<>();
    members.forEach(member -> names.add(member.fileName()));
    read(layout, name, List.of()).members.forEach(member -> names.add(member.fileName()));
    return new Family(layout, name, present(layout, names).toList());
  }

  boolean isEmpty() {
    return members.isEmpty();
  }

  /** Returns true if the files were found only because the file system ignores case. */
  boolean isMisspelt() {
    if (members.isEmpty()) {
      return false;
    }
    try {
      Member first = members.get(0);
      return !StoreFiles.name(first.path().toRealPath(LinkOption.NOFOLLOW_LINKS))
          .equals(first.fileName());
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns the member with a suffix. Where both folders have one, supercode takes the active. */
  Optional<Member> member(String suffix) {
    return members.stream()
        .filter(member -> member.fileName().equals(name + suffix))
        .min(Comparator.comparing(Member::place));
  }

  /** Reads the member with a suffix, even if it has been moved since. Nothing if there is none. */
  <T> Optional<T> readMember(String suffix, Whereabouts.Reader<T> reader) {
    return member(suffix).flatMap(member -> Whereabouts.read(layout, member, reader));
  }

  /** Returns where the conversation is listed, which is where its meta lies. */
  Place place() {
    return member(Layout.META)
        .or(() -> member(Layout.TRANSCRIPT))
        .or(() -> members.stream().findFirst())
        .map(Member::place)
        .orElse(Place.ACTIVE);
  }

  /**
   * Returns the members in the order to move or remove them. The meta goes last, so that whenever
   * the work is cut short the conversation is still listed, and still owns its other files.
   */
  List<Member> metaLast() {
    List<String> last = List.of(name + Layout.TRANSCRIPT, name + Layout.META);
    return members.stream()
        .sorted(Comparator.comparingInt(member -> last.indexOf(member.fileName())))
        .toList();
  }

  Instant updatedAt() {
    Member timed = member(Layout.TRANSCRIPT).or(() -> member(Layout.META)).orElse(members.get(0));
    return StoreFiles.modified(timed.attributes());
  }

  SessionRow row(Meta meta) {
    Optional<Member> transcript = member(Layout.TRANSCRIPT);
    return SessionRow.builder(NativeIds.ref(name), updatedAt())
        .title(meta.title())
        .cwd(meta.cwd())
        .createdAt(meta.createdAt(name))
        .archived(place() == Place.ARCHIVED)
        .sizeBytes(transcript.map(member -> member.attributes().size()).orElse(null))
        .build();
  }

  static Stream<Member> present(Layout layout, Collection<String> fileNames) {
    return fileNames.stream().flatMap(fileName -> Whereabouts.of(layout, fileName).stream());
  }
}
