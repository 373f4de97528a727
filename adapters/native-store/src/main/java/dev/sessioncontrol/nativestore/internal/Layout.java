package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Trace.Place;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Where things lie in a store: one flat folder, and {@code archived/} inside it. */
public record Layout(Path root) {
  static final String TRANSCRIPT = ".jsonl";
  static final String META = ".meta.json";
  static final String JOURNAL = ".journal.jsonl";

  /** supercode's cache for listing, which holds the start of each conversation's first prompt. */
  static final String LISTING_CACHE = ".session-index.json";

  static Optional<Path> folder(HarnessContext context, Optional<Path> configured) {
    return configured.or(
        () ->
            context
                .pathVariable("SUPERCODE_HOME")
                .or(
                    () ->
                        context
                            .pathVariable("XDG_CONFIG_HOME")
                            .map(config -> config.resolve("supercode")))
                .or(
                    () ->
                        context
                            .userHome()
                            .map(home -> home.resolve(".config").resolve("supercode")))
                .map(home -> home.resolve("sessions")));
  }

  public static Path requireFolder(HarnessContext context, Optional<Path> configured) {
    return folder(context, configured)
        .orElseThrow(
            () ->
                Checks.badArgument(
                    "The native store's folder is not known: set HOME or SUPERCODE_HOME, or"
                        + " configure it."));
  }

  Path folder(Place place) {
    return place == Place.ARCHIVED ? root.resolve("archived") : root;
  }

  Path file(Place place, String fileName) {
    return folder(place).resolve(fileName);
  }

  boolean hasMeta(String name) {
    return Stream.of(Place.values()).anyMatch(place -> StoreFiles.exists(file(place, name + META)));
  }

  /** Returns the folder of the library's own working files, none of which outlives a change. */
  Path workFolder() {
    return root.resolve(".session-control");
  }
}
