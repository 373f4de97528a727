package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.SearchMatch;
import java.awt.BorderLayout;
import java.awt.Color;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;

/** Draws a match with its phrase marked. That takes three plain labels, and so no HTML. */
final class SnippetLine {
  /** More would push the phrase out of a narrow list. */
  private static final int MOST_BEFORE = 20;

  private final JPanel view = new JPanel(new BorderLayout());
  private final JLabel before = Looks.label("");
  private final JLabel phrase = Looks.label("");
  private final JLabel after = Looks.label("");

  SnippetLine() {
    phrase.setOpaque(true);
    phrase.setBackground(Looks.MARK);
    phrase.setForeground(Color.BLACK);
    JPanel rest = new JPanel(new BorderLayout());
    rest.setOpaque(false);
    rest.add(phrase, BorderLayout.WEST);
    rest.add(after, BorderLayout.CENTER);
    view.setOpaque(false);
    view.add(before, BorderLayout.WEST);
    view.add(rest, BorderLayout.CENTER);
  }

  JComponent view() {
    return view;
  }

  void show(SearchMatch match, Color color) {
    String snippet = match.snippet();
    int surplus = snippet.codePointCount(0, match.start()) - MOST_BEFORE;
    int from = snippet.offsetByCodePoints(0, Math.max(0, surplus));
    before.setText((from > 0 ? "…" : "") + snippet.substring(from, match.start()));
    phrase.setText(snippet.substring(match.start(), match.end()));
    after.setText(snippet.substring(match.end()));
    before.setForeground(color);
    after.setForeground(color);
  }
}
