package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** The names of everything in both folders of a store, from one look. */
final class FileNames {
  private final NavigableSet<String> names = new TreeSet<>();

  FileNames(Layout layout) {
    // The active folder is read twice, so that a file which is being moved back is not missed.
    for (Trace.Place place :
        List.of(Trace.Place.ACTIVE, Trace.Place.ARCHIVED, Trace.Place.ACTIVE)) {
      StoreFiles.entries(layout.folder(place)).forEach(entry -> names.add(StoreFiles.name(entry)));
    }
    names.remove(Layout.LISTING_CACHE);
  }

  Set<String> all() {
    return names;
  }

  /** Returns the names that go on from a conversation's name with a dot. */
  Set<String> extending(String name) {
    return names.subSet(name + '.', name + (char) ('.' + 1));
  }
}
