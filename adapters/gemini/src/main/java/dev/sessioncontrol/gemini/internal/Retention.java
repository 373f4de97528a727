package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.store.Expiry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rule by which Gemini CLI clears out a project each time that it starts there.
 *
 * @param maxAge as the settings spell it, and empty for no limit
 * @param maxCount how many files stay, the resumed one included
 * @param settings the file in which to turn it off
 */
record Retention(String maxAge, long maxCount, Path settings) {
  private static final String KEY = "/general/sessionRetention/";
  private static final Pattern PERIOD = Pattern.compile("0*([1-9]\\d{0,8})([hdwm])");
  private static final Pattern GROUPED_NAME = Pattern.compile(".*-([a-zA-Z0-9]{8})\\.jsonl?");

  /** Returns nothing if it is off, as it also is for a limit that Gemini CLI rejects. */
  static Optional<Retention> of(GeminiSettings settings) {
    Function<String, Optional<String>> text =
        name -> settings.get(KEY + name).map(GeminiSettings.Setting::text);
    String maxAge = text.apply("maxAge").orElse("30d");
    Duration least =
        text.apply("minRetention").flatMap(Retention::period).orElse(Duration.ofDays(1));
    long maxCount =
        text.apply("maxCount")
            .filter(count -> count.matches("-?\\d{1,18}"))
            .map(Long::valueOf)
            .orElse(Long.MAX_VALUE);
    boolean applies =
        settings.isOn(KEY + "enabled")
            && maxCount > 0
            && (maxAge.isEmpty()
                ? maxCount < Long.MAX_VALUE
                : period(maxAge).filter(age -> age.compareTo(least) >= 0).isPresent());
    Path file =
        settings
            .get(KEY + "enabled")
            .map(GeminiSettings.Setting::file)
            .orElseGet(settings::usersFile);
    return applies ? Optional.of(new Retention(maxAge, maxCount, file)) : Optional.empty();
  }

  Expiry onResuming(GeminiStore store, SessionRef resumed) {
    return in(store.projectInUse(resumed), store, Optional.of(resumed));
  }

  Expiry onStarting(GeminiStore store, Path project) {
    return in(project, store, Optional.empty());
  }

  /**
   * Gemini CLI picks files: those in which nothing was said, those too old and those too many. With
   * each go all whose names end in the same 8 characters, but for the resumed conversation's.
   */
  private Expiry in(Path project, GeminiStore store, Optional<SessionRef> resumed) {
    List<Chat> said = store.listed(List.of(project));
    Predicate<Chat> isResumed =
        chat ->
            resumed
                .filter(ref -> chat.file().name().contains(ChatFile.shortId(ref.id())))
                .isPresent();
    Instant oldest = period(maxAge).map(Instant.now()::minus).orElse(Instant.MIN);
    Set<ChatFile> picked = new HashSet<>(ChatFile.roots(project));
    Stream.concat(
            said.stream().filter(isResumed),
            said.stream()
                .filter(isResumed.negate())
                .limit(maxCount - 1)
                .filter(chat -> !chat.updated().isBefore(oldest)))
        .forEach(kept -> picked.remove(kept.file()));
    Set<String> going = picked.stream().map(Retention::group).collect(Collectors.toSet());
    long count =
        said.stream()
            .filter(
                chat ->
                    going.contains(group(chat.file())) && !resumed.equals(Optional.of(chat.ref())))
            .map(Chat::id)
            .distinct()
            .count();
    return new Expiry(count, which(), toKeep());
  }

  /**
   * Says when a restored conversation goes again. Its age is by the times inside its file, so a
   * restore does not renew it.
   *
   * @param neighbours what is listed in its project
   */
  String onRestoring(SessionRow restored, List<Chat> neighbours) {
    Optional<Instant> due = period(maxAge).map(restored.updatedAt()::plus);
    long newer =
        neighbours.stream()
            .filter(
                chat ->
                    chat.updated().isAfter(restored.updatedAt())
                        && !chat.ref().equals(restored.ref()))
            .count();
    String when;
    if (due.filter(Instant.now()::isAfter).isPresent()) {
      when = "when it next starts in its folder, as it has been idle for over " + maxAge;
    } else if (newer >= maxCount) {
      when = "when it next starts in its folder, as it is beyond the newest " + maxCount;
    } else if (due.isPresent()) {
      when =
          "once it has been idle for "
              + maxAge
              + ", at "
              + due.get().truncatedTo(ChronoUnit.SECONDS);
    } else {
      when = "once it is beyond the newest " + maxCount + " of its project";
    }
    return "Gemini CLI will remove it again %s. To keep it, first resume it and send a turn, or %s."
        .formatted(when, toKeep());
  }

  private String toKeep() {
    return "set general.sessionRetention.enabled to false in " + settings;
  }

  private String which() {
    List<String> limits = new ArrayList<>();
    if (!maxAge.isEmpty()) {
      limits.add("idle for over " + maxAge);
    }
    if (maxCount < Long.MAX_VALUE) {
      limits.add("beyond the newest " + maxCount);
    }
    return "those of this project that are " + String.join(" or ", limits);
  }

  private static String group(ChatFile file) {
    Matcher name = GROUPED_NAME.matcher(file.name());
    return name.matches() ? name.group(1) : file.name();
  }

  private static Optional<Duration> period(String text) {
    Matcher period = PERIOD.matcher(text);
    if (!period.matches()) {
      return Optional.empty();
    }
    long hours =
        switch (period.group(2)) {
          case "h" -> 1;
          case "d" -> 24;
          case "w" -> 7 * 24;
          default -> 30 * 24;
        };
    return Optional.of(Duration.ofHours(hours * Long.parseLong(period.group(1))));
  }
}
