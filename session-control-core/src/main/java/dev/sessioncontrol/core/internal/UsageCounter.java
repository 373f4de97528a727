package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.Scan;
import java.lang.ref.SoftReference;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Counts the usage of one control's conversations. It reads all those of each harness that is
 * asked, whatever the other filters, since the source of a fork may be any of them. What it read of
 * each is kept, while memory allows, until that changes. Thread-safe.
 */
final class UsageCounter {
  private record Kept(String stamp, Calls calls) {}

  private final Sweeps sweeps;
  private final Map<HarnessId, SoftReference<Map<SessionRef, Kept>>> kept =
      new ConcurrentHashMap<>();

  UsageCounter(Sweeps sweeps) {
    this.sweeps = sweeps;
  }

  UsageReport count(SessionQuery query, UsageReport.By by) {
    UsageGroups groups = new UsageGroups(requireNonNull(by, "by"), ZoneId.systemDefault());
    Problems problems = new Problems();
    Map<HarnessId, List<Listed>> byHarness = new TreeMap<>();
    for (Listed listed : sweeps.everything(query.harnesses(), problems)) {
      byHarness
          .computeIfAbsent(listed.row().ref().harness(), harness -> new ArrayList<>())
          .add(listed);
    }
    byHarness.forEach((harness, all) -> add(harness, all, query, groups, problems));
    return groups.toReport(problems.toList());
  }

  private void add(
      HarnessId harness,
      List<Listed> all,
      SessionQuery query,
      UsageGroups groups,
      Problems problems) {
    PageCollector filter =
        new PageCollector(
            harness, query.toBuilder().children(true).limit(Integer.MAX_VALUE).build(), null);
    Map<SessionRef, SessionRow> rows = new HashMap<>();
    Map<SessionRef, List<Spending>> families = new LinkedHashMap<>();
    all.forEach(listed -> rows.put(listed.row().ref(), listed.row()));
    for (Listed listed : all) {
      SessionRow row = listed.row();
      if ((query.children() || rootOf(row, rows).equals(row.ref())) && filter.offer(row)) {
        families.put(row.ref(), new ArrayList<>());
      }
    }
    if (families.isEmpty()) {
      return;
    }
    List<Spending> spendings = read(harness, all);
    Spending.shareOut(spendings);
    for (Spending spending : spendings) {
      List<Spending> family =
          families.get(query.children() ? spending.row().ref() : rootOf(spending.row(), rows));
      if (family != null) {
        family.add(spending);
        spending
            .calls()
            .problem()
            .ifPresent(
                why -> problems.add(spending.listed().problem("was not counted in full", why)));
      }
    }
    families.forEach((ref, members) -> groups.add(requireNonNull(rows.get(ref)), members));
  }

  /**
   * Returns the topmost ancestor that is still there. Where parents go round in a circle, each is
   * its own.
   */
  private static SessionRef rootOf(SessionRow row, Map<SessionRef, SessionRow> rows) {
    SessionRow reached = row;
    for (int steps = 0; steps < rows.size(); steps++) {
      SessionRow parent = reached.parent().map(rows::get).orElse(null);
      if (parent == null) {
        return reached.ref();
      }
      reached = parent;
    }
    return row.ref();
  }

  private List<Spending> read(HarnessId harness, List<Listed> all) {
    Map<SessionRef, Kept> before =
        Optional.ofNullable(kept.get(harness)).map(SoftReference::get).orElse(Map.of());
    Map<SessionRef, Kept> now = new ConcurrentHashMap<>(all.size());
    Spending[] spendings = new Spending[all.size()];
    PrimitiveIterator.OfInt places = IntStream.range(0, all.size()).iterator();
    sweeps.run(
        () -> places.hasNext() ? Optional.of(places.nextInt()) : Optional.empty(),
        (Integer place, Scan scan) -> {
          Listed listed = all.get(place);
          spendings[place] = new Spending(listed, read(listed, scan, before, now), new BitSet());
        });
    kept.put(harness, new SoftReference<>(now));
    return List.of(spendings);
  }

  private Calls read(
      Listed listed, Scan scan, Map<SessionRef, Kept> before, Map<SessionRef, Kept> now) {
    SessionRef ref = listed.row().ref();
    Optional<String> stamp =
        Failures.orElse(
            Optional.empty(), "stamping a conversation", () -> listed.content().usageStamp(scan));
    Kept known = before.get(ref);
    if (known != null && stamp.equals(Optional.of(known.stamp()))) {
      now.put(ref, known);
      return known.calls();
    }
    Calls.Collector collector = new Calls.Collector();
    listed
        .tryTo(() -> listed.content().usage(collector, scan), sweeps.timeout())
        .ifPresent(collector::problem);
    Calls calls = collector.toCalls();
    if (stamp.isPresent() && calls.problem().isEmpty()) {
      now.put(ref, new Kept(stamp.get(), calls));
    }
    return calls;
  }
}
