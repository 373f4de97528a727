package dev.sessioncontrol.idehost;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Component;
import java.awt.Container;
import java.awt.EventQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.swing.AbstractButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.text.JTextComponent;

/** Uses the panel as a person would, knowing none of its classes. */
public record Screen(JComponent root) {
  public static <T> T onEventThread(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    EventQueue.invokeLater(task);
    return task.get();
  }

  /** Repeats an assertion until it holds. */
  public static void eventually(Callable<?> assertion) throws Exception {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (true) {
      try {
        assertion.call();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() > end) {
          throw e;
        }
        Thread.sleep(25);
      }
    }
  }

  /** Returns the labels that are drawn for each row, joined. */
  public List<String> rows() throws Exception {
    return onEventThread(() -> drawnRows(list()));
  }

  public void select(String title) throws Exception {
    eventually(() -> assertThat(rows()).anyMatch(row -> row.startsWith(title)));
    onEventThread(
        () -> {
          List<String> rows = drawnRows(list());
          IntStream.range(0, rows.size())
              .filter(index -> rows.get(index).startsWith(title))
              .forEach(list()::setSelectedIndex);
          return null;
        });
  }

  public void click(String label) throws Exception {
    eventually(() -> assertThat(isEnabled(label)).as(label).isTrue());
    onEventThread(
        () -> {
          button(label).orElseThrow().doClick(0);
          return null;
        });
  }

  /** Puts a text in place of what a field holds, one character at a time. */
  public void type(String name, String text) throws Exception {
    onEventThread(
        () -> {
          JTextComponent field = named(name);
          field.selectAll();
          field.replaceSelection("");
          text.codePoints().mapToObj(Character::toString).forEach(field::replaceSelection);
          return null;
        });
  }

  /** Returns whether a button is both shown and enabled. */
  public boolean isEnabled(String label) throws Exception {
    return onEventThread(() -> button(label).filter(AbstractButton::isEnabled).isPresent());
  }

  public String toolTip(String label) throws Exception {
    return onEventThread(() -> button(label).orElseThrow().getToolTipText());
  }

  public String text(String name) throws Exception {
    return onEventThread(() -> named(name).getText());
  }

  public void awaitText(String name, String... parts) throws Exception {
    eventually(() -> assertThat(text(name)).containsSubsequence(parts));
  }

  private JTextComponent named(String name) {
    return all(root, JTextComponent.class)
        .filter(each -> name.equals(each.getName()))
        .findFirst()
        .orElseThrow();
  }

  private JList<?> list() {
    return all(root, JList.class).filter(this::isShown).findFirst().orElseThrow();
  }

  private boolean isShown(Component component) {
    return component == root || (component.isVisible() && isShown(component.getParent()));
  }

  private Optional<AbstractButton> button(String label) {
    return all(root, AbstractButton.class)
        .filter(each -> label.equals(each.getText()) && isShown(each))
        .findFirst();
  }

  private static <T> List<String> drawnRows(JList<T> list) {
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < list.getModel().getSize(); i++) {
      T row = list.getModel().getElementAt(i);
      Component cell =
          list.getCellRenderer().getListCellRendererComponent(list, row, i, false, false);
      rows.add(all(cell, JLabel.class).map(Screen::shown).collect(Collectors.joining(" | ")));
    }
    return rows;
  }

  /** A label with a background of its own is in brackets. */
  private static String shown(JLabel label) {
    String text = label.isOpaque() ? "[" + label.getText() + "]" : label.getText();
    return label.getClientProperty("html") == null ? text : "rendered as HTML";
  }

  private static <T> Stream<T> all(Component from, Class<T> type) {
    Stream<T> below =
        from instanceof Container container
            ? Stream.of(container.getComponents()).flatMap(child -> all(child, type))
            : Stream.empty();
    return type.isInstance(from) ? Stream.concat(Stream.of(type.cast(from)), below) : below;
  }
}
