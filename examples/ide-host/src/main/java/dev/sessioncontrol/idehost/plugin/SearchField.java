package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionQuery;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.event.KeyEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.swing.BorderFactory;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.KeyStroke;
import javax.swing.Timer;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import org.jspecify.annotations.Nullable;

/** Searches what was said once typing pauses, and says below the field how that went. */
final class SearchField {
  private static final int PAUSE_MILLIS = 250;
  private static final SessionQuery NEWEST =
      SessionQuery.builder().state(SessionQuery.State.ALL).limit(50).build();

  private final AsyncSessionControl async;
  private final Consumer<List<SearchHit>> onHits;
  private final Runnable onCleared;
  private final JPanel view = new JPanel(new BorderLayout(0, 4));
  private final JTextField field = new JTextField();
  private final JTextArea summary = Looks.paragraph("found");
  private final Timer pause = new Timer(PAUSE_MILLIS, event -> search());
  private @Nullable Future<?> searching;

  SearchField(AsyncSessionControl async, Consumer<List<SearchHit>> onHits, Runnable onCleared) {
    this.async = async;
    this.onHits = onHits;
    this.onCleared = onCleared;
    pause.setRepeats(false);
    field.setName("search");
    field.putClientProperty("JTextField.placeholderText", "Search what was said");
    field.putClientProperty("JTextField.showClearButton", true);
    field.getAccessibleContext().setAccessibleName("Search what was said");
    field.registerKeyboardAction(
        event -> field.setText(""),
        KeyStroke.getKeyStroke(KeyEvent.VK_ESCAPE, 0),
        JComponent.WHEN_FOCUSED);
    field
        .getDocument()
        .addDocumentListener(
            new DocumentListener() {
              @Override
              public void insertUpdate(DocumentEvent event) {
                typed();
              }

              @Override
              public void removeUpdate(DocumentEvent event) {
                typed();
              }

              @Override
              public void changedUpdate(DocumentEvent event) {}
            });
    view.setBorder(BorderFactory.createEmptyBorder(0, 12, 6, 12));
    view.add(field, BorderLayout.NORTH);
    view.add(summary, BorderLayout.SOUTH);
    summary.setVisible(false);
  }

  JComponent view() {
    return view;
  }

  /** Searches for the same text again, if there is any, since the hits may have changed. */
  void refresh() {
    if (!field.getText().isBlank()) {
      typed();
    }
  }

  private void typed() {
    if (searching != null) {
      searching.cancel(true);
      searching = null;
    }
    if (field.getText().isBlank()) {
      pause.stop();
      say("", Looks.muted());
      onCleared.run();
    } else {
      say("Searching…", Looks.muted());
      pause.restart();
    }
  }

  /** A search that has begun answers even if it is cancelled, so a late answer is dropped. */
  private void search() {
    String text = field.getText();
    CompletableFuture<SearchPage> call =
        async.call(control -> control.search(SearchQuery.builder(text).filters(NEWEST).build()));
    searching = call;
    Background.whenDone(
        call,
        page -> {
          if (call == searching) {
            show(page);
          }
        },
        failure -> {
          if (call == searching) {
            onHits.accept(List.of());
            say("The search failed. " + failure.getMessage(), Looks.warning());
          }
        });
  }

  private void show(SearchPage page) {
    onHits.accept(page.hits());
    if (page.problems().isEmpty()) {
      say(found(page), Looks.muted());
    } else {
      say(
          found(page) + " Some may be missing. " + Looks.problems(page.problems()),
          Looks.warning());
    }
  }

  private static String found(SearchPage page) {
    int count = page.hits().size();
    if (count == 0) {
      return "Nothing was found.";
    }
    return "Found in "
        + (count == 1 ? "1 conversation." : count + " conversations.")
        + (page.nextCursor().isPresent() ? " Older ones were not searched." : "");
  }

  private void say(String text, Color color) {
    summary.setText(text);
    summary.setForeground(color);
    summary.setVisible(!text.isEmpty());
  }
}
