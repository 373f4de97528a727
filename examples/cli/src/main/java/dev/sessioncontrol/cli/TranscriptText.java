package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TranscriptPage;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Prints a conversation as in a chat. Text is indented, so none can pose as a heading. */
record TranscriptText(Terminal terminal, Display display) {
  void print(TranscriptPage page) {
    page.nextCursor()
        .map(cursor -> terminal.remarksReachAPerson() ? "--all" : "--cursor " + cursor)
        .ifPresent(option -> terminal.hint("There are older messages. Use " + option));
    page.notices().forEach(terminal::warn);
    Deque<SessionEntry> oldestFirst = new ArrayDeque<>();
    page.messages().forEach(message -> oldestFirst.push(SessionEntry.of(message)));
    print(oldestFirst.iterator());
  }

  void print(Iterator<SessionEntry> entries) {
    boolean any = false;
    while (!terminal.outputHasEnded() && entries.hasNext()) {
      SessionEntry entry = entries.next();
      entry.notice().ifPresent(terminal::warn);
      if (entry.kind() == SessionEntry.Kind.CONTEXT) {
        continue;
      }
      if (any) {
        terminal.print("");
      }
      any = true;
      print(entry);
    }
    if (!any) {
      terminal.hint("There are no messages.");
    }
  }

  private void print(SessionEntry entry) {
    Style style =
        switch (entry.kind()) {
          case USER -> Style.GOOD;
          case ASSISTANT -> Style.NAME;
          default -> Style.ID;
        };
    terminal.print(
        display
            .line()
            .add(style, entry.kind().wireName().replace('_', ' '))
            .add(entry.tool().map("  "::concat).orElse(""))
            .add(Style.FAINT, entry.time().map(time -> "  " + time(time)).orElse("")));
    entry
        .text()
        .lines()
        .map(line -> line.isEmpty() ? "" : "  " + line.replace("\t", "    "))
        .forEachOrdered(
            line -> Wrapping.lines(line, display.columns(), "  ").forEach(terminal::print));
  }

  private String time(Instant time) {
    return display.isTerminal() ? Times.ago(time) : TextOutput.time(time);
  }
}
