package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which sessions Hermes removes for their age when a chat starts. None of its doors does that.
 *
 * @param settings the text below {@code sessions} in its {@code config.yaml}, without comments
 */
record Retention(String settings) {

  private static final long USUAL_DAYS = 90;
  private static final Pattern COMMENT = Pattern.compile("(?m)(?:^|\\h)#.*");
  private static final Pattern SECTION = Pattern.compile("(?ms)^sessions\\h*:(.*?)(?=^\\w|\\z)");
  private static final Set<String> OFF = Set.of("false", "no", "off", "0", "null");

  /** Later releases prune unless told not to, go by the last use, and spare what is pinned. */
  private static final Version LAST_THAT_PRUNES_ON_REQUEST = new Version(0, 21, 0);

  static Retention of(HermesHome home) {
    String text = StoreFiles.readSettings(home.folder().resolve("config.yaml"));
    Matcher section = SECTION.matcher(COMMENT.matcher(text).replaceAll(""));
    return new Retention(section.find() ? section.group(1) : "");
  }

  /** Returns what goes if a conversation is resumed. The version is asked only if needed. */
  Expiry expiry(DatabaseStore store, SessionRef resumed, Supplier<Optional<Version>> version) {
    Optional<Boolean> prunes = prunes();
    long days = days();
    Instant cutoff = Instant.now().minus(Duration.ofDays(days));
    List<Segment> old = prunes.orElse(true) ? store.endedAndBegunBefore(cutoff) : List.of();
    if (old.isEmpty()) {
      return Expiry.NONE;
    }
    boolean isLater = isLater(version);
    List<String> doomed =
        old.stream()
            .filter(
                row ->
                    !isLater
                        || (row.lastActive().isBefore(cutoff)
                            && !Boolean.TRUE.equals(row.pinned())))
            .map(Segment::id)
            .toList();
    if (doomed.isEmpty() || !prunes.orElse(isLater)) {
      return Expiry.NONE;
    }
    boolean hitsResumed = store.require(resumed).ids().stream().anyMatch(doomed::contains);
    return new Expiry(
        doomed.size(),
        "the sessions that have ended and are over " + days + " days old, in this profile",
        "set sessions.auto_prune to false in its config.yaml",
        hitsResumed);
  }

  /**
   * Returns the words for a conversation that would be pruned again.
   *
   * @param began when the oldest of its sessions that have ended began
   */
  Optional<String> onRestoring(SessionRow row, Instant began, Supplier<Optional<Version>> version) {
    Instant cutoff = Instant.now().minus(Duration.ofDays(days()));
    if (!prunes().orElse(true) || !began.isBefore(cutoff)) {
      return Optional.empty();
    }
    boolean goes = isLater(version) ? row.updatedAt().isBefore(cutoff) : prunes().isPresent();
    return Optional.of(
            "%s has sessions that are over %d days old, which Hermes removes when a chat starts. To keep them, first set sessions.auto_prune to false in its config.yaml."
                .formatted(row.ref().id(), days()))
        .filter(words -> goes);
  }

  private Optional<Boolean> prunes() {
    return value("auto_prune", "\\w+").map(word -> !OFF.contains(word.toLowerCase(Locale.ROOT)));
  }

  private long days() {
    return value("retention_days", "\\d{1,9}").map(Long::parseLong).orElse(USUAL_DAYS);
  }

  /** A Hermes that cannot tell its version may well be able to chat. */
  private static boolean isLater(Supplier<Optional<Version>> version) {
    try {
      return version.get().filter(LAST_THAT_PRUNES_ON_REQUEST::isBefore).isPresent();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.DOOR_FAILED) {
        throw e;
      }
      return false;
    }
  }

  private Optional<String> value(String key, String form) {
    return Pattern.compile("\\b" + key + "\\h*:\\h*['\"]?(" + form + ")")
        .matcher(settings)
        .results()
        .map(found -> found.group(1))
        .findFirst();
  }
}
