package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds conversations up into the groups of a usage report. */
final class UsageGroups {
  private static final long SECONDS_OF_A_QUARTER_HOUR = 900;
  private static final Comparator<UsageGroup> BY_KEY =
      Comparator.comparing(group -> group.key().orElse(""));
  private static final Comparator<UsageGroup> LARGEST_FIRST =
      Comparator.comparingLong((UsageGroup group) -> group.tokens().total())
          .thenComparingLong(group -> group.bytes().orElse(0))
          .reversed()
          .thenComparing(BY_KEY);

  private record Key(@Nullable String text, @Nullable SessionRow row) {}

  private final UsageReport.By by;
  private final ZoneId zone;
  private final Map<Key, Tally> groups = new LinkedHashMap<>();
  private final Tally total = new Tally();

  /** Every time zone starts its day on a quarter of an hour. */
  private final Map<Long, String> daysByQuarterHour = new HashMap<>();

  UsageGroups(UsageReport.By by, ZoneId zone) {
    this.by = by;
    this.zone = zone;
  }

  /**
   * Adds a conversation, which is made of these members: itself, and the children that count for
   * it.
   */
  void add(SessionRow row, List<Spending> members) {
    boolean byCall = by == UsageReport.By.MODEL || by == UsageReport.By.DAY;
    Tally ofLatestCall = byCall ? null : group(row, row, null, Calls.NONE);
    long latest = Calls.NONE;
    long bytes = Calls.NONE;
    for (Spending member : members) {
      Calls calls = member.calls();
      for (int call = member.own().nextSetBit(0);
          call >= 0;
          call = member.own().nextSetBit(call + 1)) {
        Tally group =
            byCall
                ? group(row, member.row(), calls.model(call), calls.epochSecond(call))
                : requireNonNull(ofLatestCall);
        group.addCall(row.ref(), calls, call);
        total.addCall(row.ref(), calls, call);
        if (calls.epochSecond(call) >= latest) {
          latest = calls.epochSecond(call);
          ofLatestCall = group;
        }
      }
      bytes = Tally.sum(bytes, member.bytes());
    }
    (ofLatestCall == null ? group(row, row, null, Calls.NONE) : ofLatestCall)
        .addBytes(row.ref(), bytes);
    total.addBytes(row.ref(), bytes);
  }

  UsageReport toReport(List<SessionProblem> problems) {
    List<UsageGroup> sorted =
        groups.entrySet().stream()
            .map(
                group ->
                    group
                        .getValue()
                        .toGroup()
                        .key(group.getKey().text())
                        .row(group.getKey().row())
                        .build())
            .sorted(by == UsageReport.By.DAY ? BY_KEY : LARGEST_FIRST)
            .toList();
    return UsageReport.of(sorted, total.toGroup().build(), problems);
  }

  /** A call whose model or time is not known has that of the member that made it. */
  private Tally group(SessionRow row, SessionRow member, @Nullable String model, long epochSecond) {
    String text =
        switch (by) {
          case PROJECT -> row.cwd().orElse(null);
          case HARNESS -> row.ref().harness().value();
          case MODEL -> model == null ? member.model().orElse(null) : model;
          case DAY ->
              day(epochSecond == Calls.NONE ? member.updatedAt().getEpochSecond() : epochSecond);
          case CONVERSATION -> row.ref().id();
        };
    return groups.computeIfAbsent(
        new Key(text, by == UsageReport.By.CONVERSATION ? row : null), key -> new Tally());
  }

  private String day(long epochSecond) {
    return daysByQuarterHour.computeIfAbsent(
        Math.floorDiv(epochSecond, SECONDS_OF_A_QUARTER_HOUR),
        quarter -> LocalDate.ofInstant(Instant.ofEpochSecond(epochSecond), zone).toString());
  }
}
