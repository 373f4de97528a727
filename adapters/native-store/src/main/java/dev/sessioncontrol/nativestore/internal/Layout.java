package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Trace.Place;
import dev.sessioncontrol.support.internal.Homes;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where things lie in a store: one flat folder, and {@code archived/} inside it. */
public record Layout(Path root) {
  static final String TRANSCRIPT = ".jsonl";
  static final String META = ".meta.json";
  static final String JOURNAL = ".journal.jsonl";

  /** supercode's cache for listing, which holds the start of each conversation's first prompt. */
  static final String LISTING_CACHE = ".session-index.json";

  private static Optional<Path> folder(HarnessContext context, Optional<Path> configured) {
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

  public static Homes<Layout> homes(HarnessContext context) {
    return new Homes<>(
        context, "SUPERCODE_HOME", (same, given) -> folder(same, given).map(Layout::new));
  }

  /**
   * Returns what leads supercode to this store. No variable can name one that is not "sessions".
   */
  Map<String, String> variablesForAnyShell(HarnessContext context) {
    Path home = root.getParent();
    return home == null || !root.endsWith("sessions")
        ? Map.of()
        : HomeEnvironment.pin(
                context,
                Map.of("SUPERCODE_HOME", home.toString()),
                context.home().isEmpty(),
                "XDG_CONFIG_HOME")
            .forAnyShell();
  }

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
