package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SessionRow;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Component;
import java.awt.GridLayout;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.swing.BorderFactory;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.ListCellRenderer;

/** Draws a conversation: its title and age, its harness and folder, and what a search found. */
final class RowRenderer implements ListCellRenderer<SessionRow> {
  private final JPanel cell = new JPanel(new GridLayout(0, 1, 0, 2));
  private final JLabel title = Looks.label("");
  private final JLabel age = Looks.label("");
  private final JLabel harness = Looks.bold(Looks.label(""));
  private final JLabel folder = Looks.label("");
  private final SnippetLine snippet = new SnippetLine();
  private final Function<SessionRow, Optional<SearchMatch>> matches;

  RowRenderer(Function<SessionRow, Optional<SearchMatch>> matches) {
    this.matches = matches;
    cell.setBorder(BorderFactory.createEmptyBorder(6, 12, 6, 12));
    cell.add(line(title, age, BorderLayout.EAST));
    cell.add(line(folder, harness, BorderLayout.WEST));
    for (JLabel small : List.of(age, harness, folder)) {
      small.setFont(small.getFont().deriveFont(small.getFont().getSize2D() - 2));
    }
  }

  @Override
  public Component getListCellRendererComponent(
      JList<? extends SessionRow> list,
      SessionRow row,
      int index,
      boolean selected,
      boolean focus) {
    return draw(list, row, row.updatedAt(), selected);
  }

  /** Draws a row with the age of this time. */
  Component draw(JList<?> list, SessionRow row, Instant time, boolean selected) {
    title.setText(Looks.title(row));
    age.setText(age(Duration.between(time, Instant.now())));
    harness.setText(row.ref().harness().value());
    folder.setText((row.archived() ? "archived  " : "") + row.cwd().orElse(""));

    Color strong = selected ? list.getSelectionForeground() : list.getForeground();
    Color faint = selected ? strong : Looks.muted();
    cell.setBackground(selected ? list.getSelectionBackground() : list.getBackground());
    title.setForeground(row.archived() ? faint : strong);
    harness.setForeground(selected ? strong : Looks.colorOf(row.ref().harness()));
    age.setForeground(faint);
    folder.setForeground(faint);
    cell.remove(snippet.view());
    matches
        .apply(row)
        .ifPresent(
            match -> {
              snippet.show(match, strong);
              cell.add(snippet.view());
            });
    return cell;
  }

  private static JPanel line(JLabel wide, JLabel narrow, String side) {
    JPanel line = new JPanel(new BorderLayout(8, 0));
    line.setOpaque(false);
    line.add(wide, BorderLayout.CENTER);
    line.add(narrow, side);
    return line;
  }

  private static String age(Duration age) {
    if (age.toDays() > 0) {
      return age.toDays() + " d";
    }
    if (age.toHours() > 0) {
      return age.toHours() + " h";
    }
    return age.toMinutes() > 0 ? age.toMinutes() + " min" : "now";
  }
}
