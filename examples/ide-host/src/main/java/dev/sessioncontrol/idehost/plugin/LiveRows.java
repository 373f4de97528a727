package dev.sessioncontrol.idehost.plugin;

import static java.util.stream.Collectors.toMap;

import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.awt.EventQueue;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.swing.JList;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a list in step with a watch, or shows the hits of a search in its place. The selection
 * follows its conversation, not its position.
 */
final class LiveRows implements SessionListener {
  private static final Comparator<SessionRow> NEWEST_FIRST =
      Comparator.comparing(SessionRow::updatedAt).reversed().thenComparing(row -> row.ref().id());

  private final JList<SessionRow> list;
  private final Consumer<Optional<SessionRow>> onSelection;
  private final Consumer<List<SessionProblem>> onProblems;
  private final Runnable onHitMissed;
  private final Map<SessionRef, SessionRow> rows = new HashMap<>();
  private @Nullable Map<SessionRef, SearchHit> hits;
  private boolean updating;

  LiveRows(
      JList<SessionRow> list,
      Consumer<Optional<SessionRow>> onSelection,
      Consumer<List<SessionProblem>> onProblems,
      Runnable onHitMissed) {
    this.list = list;
    this.onSelection = onSelection;
    this.onProblems = onProblems;
    this.onHitMissed = onHitMissed;
    list.addListSelectionListener(
        event -> {
          if (!updating && !event.getValueIsAdjusting()) {
            onSelection.accept(selected());
          }
        });
  }

  void showHits(List<SearchHit> found) {
    hits = found.stream().collect(toMap(hit -> hit.row().ref(), hit -> hit, (one, same) -> one));
    show();
  }

  void showLive() {
    hits = null;
    show();
  }

  /** Returns the latest match in a row, while hits are shown. */
  Optional<SearchMatch> matchIn(SessionRow row) {
    return hitOf(row).flatMap(hit -> hit.matches().stream().reduce((earlier, later) -> later));
  }

  @Override
  public void onRows(List<SessionRow> first) {
    update(() -> first.forEach(row -> rows.put(row.ref(), row)));
  }

  @Override
  public void onAdded(SessionRow row) {
    update(
        () -> {
          rows.put(row.ref(), row);
          if (hits != null) {
            hits.computeIfPresent(row.ref(), (ref, hit) -> SearchHit.of(row, hit.matches()));
          }
        });
  }

  @Override
  public void onChanged(SessionRow row) {
    onAdded(row);
  }

  /** The row has only dropped off the watch's page, so it is still a hit if it was one. */
  @Override
  public void onRemoved(SessionRow row) {
    update(() -> rows.remove(row.ref()));
  }

  @Override
  public void onDeleted(SessionRow row) {
    update(
        () -> {
          rows.remove(row.ref());
          hitOf(row).ifPresent(hit -> onHitMissed.run());
        });
  }

  @Override
  public void onProblems(List<SessionProblem> problems) {
    EventQueue.invokeLater(() -> onProblems.accept(problems));
  }

  /** The watch calls on a thread of its own. */
  private void update(Runnable change) {
    EventQueue.invokeLater(
        () -> {
          change.run();
          show();
        });
  }

  private void show() {
    List<SessionRow> shown =
        (hits == null ? rows.values().stream() : hits.values().stream().map(SearchHit::row))
            .sorted(NEWEST_FIRST)
            .toList();
    Optional<SessionRow> was = selected();
    Optional<SessionRow> now =
        was.flatMap(old -> shown.stream().filter(row -> row.ref().equals(old.ref())).findAny());
    updating = true;
    list.setListData(shown.toArray(SessionRow[]::new));
    now.ifPresent(row -> list.setSelectedValue(row, false));
    updating = false;
    if (!now.equals(was)) {
      onSelection.accept(now);
    }
  }

  private Optional<SearchHit> hitOf(SessionRow row) {
    return Optional.ofNullable(hits).map(all -> all.get(row.ref()));
  }

  private Optional<SessionRow> selected() {
    return Optional.ofNullable(list.getSelectedValue());
  }
}
