package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.JComponent;
import javax.swing.JTextPane;
import javax.swing.text.BadLocationException;
import javax.swing.text.SimpleAttributeSet;
import javax.swing.text.StyleConstants;
import javax.swing.text.StyledDocument;
import org.jspecify.annotations.Nullable;

/** Shows the newest messages of a conversation, or the oldest of a backup. */
final class Preview {
  /** A message may be megabytes long, and laying that out would hold up the event thread. */
  private static final int LONGEST_MESSAGE = 2000;

  private static final int MOST_OF_A_BACKUP = 50;

  private final AsyncSessionControl async;
  private final String hint;
  private final JTextPane pane = new JTextPane();
  private @Nullable Future<?> loading;

  Preview(AsyncSessionControl async, String name, String hint) {
    this.async = async;
    this.hint = hint;
    pane.setName(name);
    pane.setEditable(false);
    pane.setBorder(BorderFactory.createEmptyBorder(12, 16, 12, 16));
    clear();
  }

  JComponent view() {
    return Looks.scrolling(pane);
  }

  void clear() {
    stop();
    appendNote(hint);
  }

  void show(SessionRow row) {
    load(row, control -> control.transcript(row.ref()), this::appendNewest);
  }

  void show(SessionBackup backup) {
    load(backup.row(), control -> oldestMessages(control, backup), this::appendOldest);
  }

  private void stop() {
    if (loading != null) {
      loading.cancel(true);
      loading = null;
    }
    pane.setText("");
  }

  private <T> void load(SessionRow row, Function<SessionControl, T> reading, Consumer<T> showing) {
    stop();
    appendHeading(row);
    CompletableFuture<T> call = async.call(reading);
    loading = call;
    Background.whenDone(
        call,
        read -> ifStillWanted(call, () -> showing.accept(read)),
        failure ->
            ifStillWanted(
                call, () -> append("\n" + failure.getMessage(), style(Looks.warning(), false, 0))));
  }

  /** Reads one more than is shown, to tell whether there are more. */
  private static List<SessionEntry> oldestMessages(SessionControl control, SessionBackup backup) {
    try (Stream<SessionEntry> entries = control.backupEntries(backup)) {
      return entries.filter(entry -> entry.kind().isMessage()).limit(MOST_OF_A_BACKUP + 1).toList();
    }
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

  private void appendNewest(TranscriptPage page) {
    if (page.nextCursor().isPresent()) {
      appendNote("\nEarlier messages are not shown.\n");
    }
    List<TranscriptMessage> oldestFirst = new ArrayList<>(page.messages());
    Collections.reverse(oldestFirst);
    oldestFirst.forEach(message -> appendMessage(SessionEntry.of(message)));
  }

  private void appendOldest(List<SessionEntry> messages) {
    messages.stream().limit(MOST_OF_A_BACKUP).forEach(this::appendMessage);
    if (messages.size() > MOST_OF_A_BACKUP) {
      appendNote("\nLater messages are not shown.\n");
    }
  }

  private void appendMessage(SessionEntry message) {
    boolean user = message.kind() == SessionEntry.Kind.USER;
    String text = message.text();
    append(user ? "\nYou\n" : "\nAgent\n", style(user ? Looks.user() : Looks.agent(), true, 0));
    append(
        (text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "…" : text) + "\n",
        style(pane.getForeground(), false, 0));
  }

  private void appendNote(String text) {
    append(text, style(Looks.muted(), false, 0));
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
