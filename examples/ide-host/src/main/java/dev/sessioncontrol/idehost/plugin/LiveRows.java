package dev.sessioncontrol.idehost.plugin;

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

/** Keeps a list in step with a watch. The selection follows its conversation, not its position. */
final class LiveRows implements SessionListener {
  private static final Comparator<SessionRow> NEWEST_FIRST =
      Comparator.comparing(SessionRow::updatedAt).reversed().thenComparing(row -> row.ref().id());

  private final JList<SessionRow> list;
  private final Consumer<Optional<SessionRow>> onSelection;
  private final Consumer<List<SessionProblem>> onProblems;
  private final Map<SessionRef, SessionRow> rows = new HashMap<>();
  private boolean updating;

  LiveRows(
      JList<SessionRow> list,
      Consumer<Optional<SessionRow>> onSelection,
      Consumer<List<SessionProblem>> onProblems) {
    this.list = list;
    this.onSelection = onSelection;
    this.onProblems = onProblems;
    list.addListSelectionListener(
        event -> {
          if (!updating && !event.getValueIsAdjusting()) {
            onSelection.accept(selected());
          }
        });
  }

  @Override
  public void onRows(List<SessionRow> first) {
    update(() -> first.forEach(row -> rows.put(row.ref(), row)));
  }

  @Override
  public void onAdded(SessionRow row) {
    update(() -> rows.put(row.ref(), row));
  }

  @Override
  public void onChanged(SessionRow row) {
    onAdded(row);
  }

  @Override
  public void onRemoved(SessionRow row) {
    update(() -> rows.remove(row.ref()));
  }

  @Override
  public void onProblems(List<SessionProblem> problems) {
    EventQueue.invokeLater(() -> onProblems.accept(problems));
  }

  /** The watch calls on a thread of its own. */
  private void update(Runnable change) {
    EventQueue.invokeLater(
        () -> {
          Optional<SessionRow> was = selected();
          change.run();
          Optional<SessionRow> now = was.map(row -> rows.get(row.ref()));
          updating = true;
          list.setListData(rows.values().stream().sorted(NEWEST_FIRST).toArray(SessionRow[]::new));
          now.ifPresent(row -> list.setSelectedValue(row, false));
          updating = false;
          if (!now.equals(was)) {
            onSelection.accept(now);
          }
        });
  }

  private Optional<SessionRow> selected() {
    return Optional.ofNullable(list.getSelectedValue());
  }
}
