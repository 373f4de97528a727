package dev.sessioncontrol.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Puts times and spans of time into words. */
final class Times {
  private record Unit(String symbol, String noun, Duration length) {}

  /** From the longest down. A month is 30 days and a year 365, so that a span is one length. */
  private static final List<Unit> UNITS =
      List.of(
          new Unit("y", "year", Duration.ofDays(365)),
          new Unit("mo", "month", Duration.ofDays(30)),
          new Unit("w", "week", Duration.ofDays(7)),
          new Unit("d", "day", Duration.ofDays(1)),
          new Unit("h", "hour", Duration.ofHours(1)),
          new Unit("m", "minute", Duration.ofMinutes(1)),
          new Unit("s", "second", Duration.ofSeconds(1)),
          new Unit("ms", "millisecond", Duration.ofMillis(1)));

  private Times() {}

  /** Returns the length of the unit that options spell so, as in {@code mo}. */
  static Optional<Duration> unit(String symbol) {
    return UNITS.stream().filter(unit -> unit.symbol().equals(symbol)).map(Unit::length).findAny();
  }

  /** Returns an age such as {@code 3h ago}, in the units that {@code --older-than} takes. */
  static String ago(Instant time) {
    return ago(time, Instant.now());
  }

  static String ago(Instant time, Instant now) {
    Duration age = Duration.between(time, now);
    if (age.abs().toMinutes() == 0) {
      return "just now";
    }
    Unit unit =
        UNITS.stream()
            .filter(each -> age.abs().compareTo(each.length()) >= 0)
            .findFirst()
            .orElseThrow();
    String amount = age.abs().toSeconds() / unit.length().toSeconds() + unit.symbol();
    return age.isNegative() ? "in " + amount : amount + " ago";
  }

  /** Returns a span exactly, in no unit above the day: {@code 6 minutes}, or {@code 180 days}. */
  static String inWords(Duration span) {
    Unit unit =
        UNITS.stream()
            .filter(each -> each.length().toDays() <= 1)
            .filter(each -> span.toMillis() % each.length().toMillis() == 0)
            .findFirst()
            .orElseThrow();
    return Amounts.of(span.dividedBy(unit.length()), unit.noun());
  }
}
