package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.swing.BorderFactory;
import javax.swing.JComponent;
import javax.swing.JTextPane;
import javax.swing.text.BadLocationException;
import javax.swing.text.SimpleAttributeSet;
import javax.swing.text.StyleConstants;
import javax.swing.text.StyledDocument;
import org.jspecify.annotations.Nullable;

/** Shows the newest messages of the selected conversation. */
final class Preview {
  /** A message may be megabytes long, and laying that out would hold up the event thread. */
  private static final int LONGEST_MESSAGE = 2000;

  private final AsyncSessionControl async;
  private final JTextPane pane = new JTextPane();
  private @Nullable Future<?> loading;

  Preview(AsyncSessionControl async) {
    this.async = async;
    pane.setName("preview");
    pane.setEditable(false);
    pane.setBorder(BorderFactory.createEmptyBorder(12, 16, 12, 16));
    show(Optional.empty());
  }

  JComponent view() {
    return Looks.scrolling(pane);
  }

  void show(Optional<SessionRow> row) {
    if (loading != null) {
      loading.cancel(true);
      loading = null;
    }
    pane.setText("");
    if (row.isEmpty()) {
      append("Select a conversation to read its last messages.", style(Looks.muted(), false, 0));
      return;
    }
    appendHeading(row.get());
    CompletableFuture<TranscriptPage> call =
        async.call(control -> control.transcript(row.get().ref()));
    loading = call;
    Background.whenDone(
        call,
        page -> ifStillWanted(call, () -> appendMessages(page)),
        failure ->
            ifStillWanted(
                call, () -> append("\n" + failure.getMessage(), style(Looks.WARNING, false, 0))));
  }

  private void ifStillWanted(Future<?> call, Runnable showing) {
    if (call == loading) {
      showing.run();
    }
  }

  private void appendHeading(SessionRow row) {
    append(Looks.title(row) + "\n", style(pane.getForeground(), true, 3));
    String folder = row.cwd().map(cwd -> " · " + cwd).orElse("");
    append(
        row.ref().harness() + " · " + row.ref().id() + folder + "\n",
        style(Looks.muted(), false, -1));
  }

  private void appendMessages(TranscriptPage page) {
    if (page.nextCursor().isPresent()) {
      append("\nEarlier messages are not shown.\n", style(Looks.muted(), false, 0));
    }
    List<TranscriptMessage> oldestFirst = new ArrayList<>(page.messages());
    Collections.reverse(oldestFirst);
    for (TranscriptMessage message : oldestFirst) {
      boolean user = message.role() == TranscriptMessage.Role.USER;
      String text = message.text();
      append(user ? "\nYou\n" : "\nAgent\n", style(user ? Looks.USER : Looks.AGENT, true, 0));
      append(
          (text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "…" : text)
              + "\n",
          style(pane.getForeground(), false, 0));
    }
  }

  private SimpleAttributeSet style(Color color, boolean bold, int largerBy) {
    SimpleAttributeSet style = new SimpleAttributeSet();
    StyleConstants.setForeground(style, color);
    StyleConstants.setBold(style, bold);
    StyleConstants.setFontSize(style, pane.getFont().getSize() + largerBy);
    return style;
  }

  private void append(String text, SimpleAttributeSet style) {
    StyledDocument document = pane.getStyledDocument();
    try {
      document.insertString(document.getLength(), text, style);
    } catch (BadLocationException e) {
      throw new IllegalStateException(e);
    }
  }
}
