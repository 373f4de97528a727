package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.nativestore.internal.Family.Member;
import dev.sessioncontrol.spi.Trace.Place;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds and reads a file in whichever folder it lies. Readers take no lock, so it may be moved
 * between any two of their steps.
 */
final class Whereabouts {
  /** Reads a file. If that is not there, it throws {@link NoSuchFileException}, or wraps one. */
  @FunctionalInterface
  interface Reader<T> {
    T read(Path file) throws IOException;
  }

  /** A file is missed only if it is moved between each look and the next. */
  private static final int LOOKS = 3;

  /** For a meta and a transcript, without which a conversation would seem gone or empty. */
  private static final int CAREFUL_LOOKS = 12;

  /** A link that leads nowhere is found and never opens, so the chase must end. */
  private static final int MOST_READS = 100;

  private Whereabouts() {}

  /** Returns the copies of a file, the active one first. */
  static List<Member> of(Layout layout, String fileName) {
    boolean essential =
        fileName.endsWith(Layout.META)
            || (fileName.endsWith(Layout.TRANSCRIPT)
                && Ownership.ownerBySuffix(fileName).isEmpty());
    int looks = essential ? CAREFUL_LOOKS : LOOKS;
    List<Member> found = new ArrayList<>();
    for (int look = 0; look < 2 || (look < looks && found.isEmpty()); look++) {
      Place place = look % 2 == 0 ? Place.ACTIVE : Place.ARCHIVED;
      Path path = layout.file(place, fileName);
      StoreFiles.stat(path, LinkOption.NOFOLLOW_LINKS)
          .ifPresent(attributes -> found.add(new Member(fileName, place, path, attributes)));
    }
    return found;
  }

  /** Reads a file that was seen a moment ago, wherever it is now. Gives nothing if it is gone. */
  static <T> Optional<T> read(Layout layout, Member seen, Reader<T> reader) {
    Path file = seen.path();
    for (int reads = 1; ; reads++) {
      SessionControlException failure;
      try {
        return Optional.of(reader.read(file));
      } catch (IOException e) {
        failure = StoreErrors.unreadable(file, e);
      } catch (SessionControlException e) {
        failure = e;
      }
      if (!(failure.getCause() instanceof NoSuchFileException) || reads == MOST_READS) {
        throw failure;
      }
      List<Member> now = of(layout, seen.fileName());
      if (now.isEmpty()) {
        return Optional.empty();
      }
      file = now.get(0).path();
    }
  }
}
