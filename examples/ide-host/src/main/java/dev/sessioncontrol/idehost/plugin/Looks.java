package dev.sessioncontrol.idehost.plugin;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRow;
import java.awt.Color;
import java.awt.Font;
import java.util.List;
import javax.swing.BorderFactory;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.ScrollPaneConstants;
import javax.swing.UIManager;

/** Colours for a light and a dark theme, and components that show a conversation's text as text. */
final class Looks {
  static final Color ACCENT = new Color(0x3574C4);
  static final Color DANGER = new Color(0xC75450);
  static final Color MARK = new Color(0xF2C55C);

  private Looks() {}

  /** Swing renders a text that starts with an html tag, and fetches the images that it names. */
  static JLabel label(String text) {
    JLabel label = new JLabel();
    label.putClientProperty("html.disable", true);
    label.setText(text);
    return label;
  }

  static JLabel bold(JLabel label) {
    label.setFont(label.getFont().deriveFont(Font.BOLD));
    return label;
  }

  static JTextArea paragraph(String name) {
    JTextArea area = new JTextArea();
    area.setName(name);
    area.setEditable(false);
    area.setOpaque(false);
    area.setBorder(null);
    area.setLineWrap(true);
    area.setWrapStyleWord(true);
    return area;
  }

  static JScrollPane scrolling(JComponent content) {
    JScrollPane pane = new JScrollPane(content);
    pane.setHorizontalScrollBarPolicy(ScrollPaneConstants.HORIZONTAL_SCROLLBAR_NEVER);
    pane.setBorder(BorderFactory.createEmptyBorder());
    return pane;
  }

  static String title(SessionRow row) {
    return row.title().orElse(row.ref().id());
  }

  /** Names the first problem, and counts the others. */
  static String problems(List<?> all) {
    String more = all.size() > 1 ? " (and " + (all.size() - 1) + " more)" : "";
    return all.isEmpty() ? "" : all.get(0) + more;
  }

  static Color muted() {
    return requireNonNullElse(UIManager.getColor("Label.disabledForeground"), Color.GRAY);
  }

  static Color warning() {
    return new Color(isDark() ? 0xE0A458 : 0x9A5B00);
  }

  static Color user() {
    return new Color(isDark() ? 0x6CA6F0 : 0x1F62B8);
  }

  static Color agent() {
    return new Color(isDark() ? 0x7DBE84 : 0x2A7A35);
  }

  static Color colorOf(HarnessId harness) {
    float hue = Math.floorMod(harness.value().hashCode(), 359) / 359f;
    return isDark() ? Color.getHSBColor(hue, 0.4f, 0.9f) : Color.getHSBColor(hue, 0.8f, 0.55f);
  }

  private static boolean isDark() {
    Color ground = requireNonNullElse(UIManager.getColor("Panel.background"), Color.WHITE);
    return ground.getRed() + ground.getGreen() + ground.getBlue() < 3 * 128;
  }
}
