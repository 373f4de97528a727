package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.spi.Trace.Place;
import java.nio.file.Path;

/** Where things lie in a store: one flat folder, and {@code archived/} inside it. */
public record Layout(Path root) {
  static final String TRANSCRIPT = ".jsonl";
  static final String META = ".meta.json";
  static final String JOURNAL = ".journal.jsonl";
  static final String USAGE_LOG = ".usage.jsonl";
  static final String FORK_NOTE = ".fork.json";

  /** supercode's cache for listing, which holds the start of each conversation's first prompt. */
  static final String LISTING_CACHE = ".session-index.json";

  Path folder(Place place) {
    return place == Place.ARCHIVED ? root.resolve("archived") : root;
  }

  Path file(Place place, String fileName) {
    return folder(place).resolve(fileName);
  }

  boolean hasMeta(String name) {
    return !Whereabouts.of(this, name + META).isEmpty();
  }

  /** Returns the folder of the library's own working files, none of which outlives a change. */
  Path workFolder() {
    return root.resolve(".session-control");
  }
}
